"""Spark's other file systems (HDFS, object stores and so on), through Hadoop's Java classes."""

import functools
from dataclasses import dataclass
from typing import Any

from pyspark import SparkContext
from pyspark.java_gateway import launch_gateway

from sqlite_invindex.spark.storage import Entry, LocalStorage, Storage


@functools.cache
def java() -> Any:
    # An executor's Python has no way into the executor's JVM, so it starts one of its own. Spark's
    # readers are no substitute: they pass over empty files, and names that start with _ or a dot.
    return (SparkContext._gateway or launch_gateway()).jvm


@functools.cache
def path_class() -> Any:
    return java().org.apache.hadoop.fs.Path


@functools.cache
def file_system(root: str, settings: bytes) -> Any:
    configuration = java().org.apache.hadoop.conf.Configuration(False)
    io = java().java.io
    configuration.readFields(io.DataInputStream(io.ByteArrayInputStream(settings)))
    return path_class()(root).getFileSystem(configuration)


def entry_of(status: Any) -> Entry:
    path = status.getPath()
    location = path.toString()
    directory_id = location if status.isDirectory() else None
    return Entry(path.getName(), location, status.getLen(), directory_id=directory_id)


@dataclass(frozen=True)
class HadoopStorage:
    root: str
    settings: bytes  # the driver's Hadoop configuration

    @property
    def files(self) -> Any:
        return file_system(self.root, self.settings)

    def exists(self, location: str) -> bool:
        return bool(self.files.exists(path_class()(location)))

    def describe(self, location: str) -> Entry:
        return entry_of(self.files.getFileStatus(path_class()(location)))

    def children(self, location: str, follows_links: bool) -> list[Entry]:
        return [entry_of(status) for status in self.files.listStatus(path_class()(location))]

    def fetch(self, location: str, path: str) -> None:
        source, copy = path_class()(location), path_class()(path)
        deletes_source, writes_no_checksums = False, True
        self.files.copyToLocalFile(deletes_source, source, copy, writes_no_checksums)

    def store(self, path: str, location: str) -> None:
        self.files.copyFromLocalFile(path_class()(path), path_class()(location))

    def make_directory(self, location: str) -> None:
        self.files.mkdirs(path_class()(location))

    def rename(self, location: str, new_location: str) -> None:
        if not self.files.rename(path_class()(location), path_class()(new_location)):
            raise OSError(f"cannot rename '{location}' to '{new_location}'")

    def remove_tree(self, location: str) -> None:
        self.files.delete(path_class()(location), True)


def resolve(spark: SparkContext, name: str) -> tuple[Storage, str]:
    """The storage and the location that Spark would take a name to mean."""
    configuration = spark._jsc.hadoopConfiguration()
    path = path_class()(name)
    path = path.getFileSystem(configuration).makeQualified(path)
    if path.toUri().getScheme() == "file":
        return LocalStorage(), path.toUri().getPath()
    settings = java().java.io.ByteArrayOutputStream()
    configuration.write(java().java.io.DataOutputStream(settings))
    return HadoopStorage(path.toString(), bytes(settings.toByteArray())), path.toString()
