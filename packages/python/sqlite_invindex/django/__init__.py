"""A Django app: put "sqlite_invindex.django" in INSTALLED_APPS."""
