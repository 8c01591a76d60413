"""The driver's part: list the files, have Spark index each share, merge, and clear up."""

import os
import re
import sys
import uuid
from contextlib import ExitStack

from py4j.protocol import Py4JJavaError
from pyspark import SparkConf, SparkContext

from sqlite_invindex.spark import JobError
from sqlite_invindex.spark.hadoop import resolve
from sqlite_invindex.spark.listing import list_files, share_out
from sqlite_invindex.spark.options import Options
from sqlite_invindex.spark.shards import Shards


def start_spark() -> SparkContext:
    # Spark reads these last, after spark-submit's arguments and its own configuration.
    os.environ.setdefault("MASTER", "local[2]")
    os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    return SparkContext(conf=SparkConf().setAppName("invindex"))


def reason_for(error: Py4JJavaError) -> str:
    """A task's own message if there is one, dug out of the stack traces that Spark wraps it in."""
    text = error.java_exception.toString()
    ours = re.search(r"\.JobError: (.*)", text)
    return str(ours[1] if ours else text)


def build_and_merge(input_name: str, output_name: str, options: Options, cleanup: ExitStack) -> str:
    with start_spark() as spark:
        input_storage, location = resolve(spark, input_name)
        storage, output = resolve(spark, output_name)
        if storage.exists(output):
            raise JobError(f"'{output}' already exists; remove it, or name another output")
        if not input_storage.exists(location):
            raise JobError(f"cannot read '{location}': there is no such file or directory")
        root = input_storage.describe(location)
        is_one_file = root.directory_id is None
        files = [root] if is_one_file else list_files(input_storage, root, options.for_listing)
        shares = share_out(files, spark.defaultParallelism)

        directory = f"{output}.shards-{uuid.uuid4().hex}"
        storage.make_directory(directory)
        cleanup.callback(storage.remove_tree, directory)
        threads = spark.getConf().get("spark.task.cpus", "1")
        shards = Shards(input_storage, storage, directory, options, threads, is_one_file)
        locations = spark.parallelize(shares, max(len(shares), 1)).map(shards.build).collect()
    # Spark has stopped: the cluster is free, and no late attempt can write another shard.
    return shards.merge(locations, output)


def run(input_name: str, output_name: str, options: Options) -> str:
    """Returns a summary of the output."""
    try:
        with ExitStack() as cleanup:
            summary = build_and_merge(input_name, output_name, options, cleanup)
    except Py4JJavaError as error:
        raise JobError(reason_for(error)) from error
    return summary
