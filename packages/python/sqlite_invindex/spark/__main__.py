"""The command line. spark-submit runs this file as a script, so its imports are absolute."""

import argparse
import importlib.util
import signal
import sqlite3
import sys

from sqlite_invindex.spark import JobError
from sqlite_invindex.spark.options import parse_options


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m sqlite_invindex.spark",
        description="Indexes a directory with Spark, as the table idx of a new database.",
    )
    parser.add_argument("input", metavar="INPUT", help="a directory or a file, as Spark names it")
    parser.add_argument("output", metavar="OUTPUT.db", help="where every executor can write")
    parser.add_argument(
        "options",
        metavar="option=value",
        nargs="*",
        default=[],
        help="as for an index over a directory, unquoted; stopwords names a file, a word a line",
    )
    arguments = parser.parse_args()
    # So that a job that is told to end removes its shards.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        options = parse_options(arguments.options)
        if not importlib.util.find_spec("pyspark"):
            raise JobError("the job needs the package pyspark, which this Python lacks")
        from sqlite_invindex.spark.job import run

        print(run(arguments.input, arguments.output, options))
    except (JobError, OSError, UnicodeError, sqlite3.Error) as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit("error: interrupted")


if __name__ == "__main__":
    main()
