# What the tests of words read: Unicode's own test files, and Snowball's vocabularies.

TEST_PACKAGES += unicode-data bzip2 snowball-data

TEST_PACKAGES += libicu-dev
TEST_PROGRAMS += invindex_icu.so
