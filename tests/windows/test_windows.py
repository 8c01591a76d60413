"""What is different on Windows. run.tcl runs this, with the environment that it needs."""

import _winapi
import contextlib
import ctypes
import hashlib
import io
import json
import msvcrt
import os
import shutil
import sqlite3
import subprocess
import tarfile
import tempfile
import threading
import time
import unittest
import zipfile

EXTENSION = os.environ["INVINDEX"]
BUILD = os.path.dirname(EXTENSION)
VERBATIM = "\\\\?\\"
KERNEL = ctypes.windll.kernel32
IS_WINE = hasattr(ctypes.windll.ntdll, "wine_get_version")
needs_ntfs = unittest.skipIf(IS_WINE, "wine cannot make such a file")


def quoted(text):
    return "'" + text.replace("'", "''") + "'"


class Case(unittest.TestCase):
    def setUp(self):
        self.scratch = os.path.realpath(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, VERBATIM + self.scratch, ignore_errors=True)
        self.enterContext(contextlib.chdir(self.scratch))
        self.dir = self.scratch + "\\d"
        os.mkdir(self.dir)
        self.connect(":memory:")

    def connect(self, path):
        self.db = sqlite3.connect(path, isolation_level=None)
        self.addCleanup(self.db.close)
        self.db.text_factory = lambda text: text.decode("utf-8", "surrogatepass")
        self.db.enable_load_extension(True)
        self.db.load_extension(EXTENSION)

    def write(self, name, content):
        path = VERBATIM + self.dir + "\\" + name.replace("/", "\\")
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(path, "wb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
        return path

    def index(self, options="", directory=None):
        self.db.execute("DROP TABLE IF EXISTS idx")
        self.db.execute(f"CREATE VIRTUAL TABLE idx USING invindex("
                        f"dir={quoted(directory or self.dir)}, {options})")
        return self.documents()

    def documents(self):
        return dict(self.db.execute("""SELECT file,
            iif(status = 'indexed', invindex_text('idx', file), status) FROM idx_files"""))

    def refresh(self):
        counts = json.loads(self.db.execute("SELECT invindex_refresh('idx')").fetchone()[0])
        return {name: count for name, count in counts.items() if count}

    def check_names(self, names):
        files = {name: f"text {number}" for number, name in enumerate(names)}
        for name, text in files.items():
            self.write(name, text)
        self.assertEqual(self.index(), files)
        self.assertEqual(self.index("links=follow"), files)
        self.assertEqual(self.refresh(), {"unchanged": len(files)})


class Names(Case):
    def test_conversions(self):
        run = subprocess.run([BUILD + "/names-test.exe"], capture_output=True, input=b"")
        self.assertEqual((run.stdout, run.returncode), (b"", 0))

    def test_unicode(self):
        self.check_names(["é.txt", "日本語/ファイル.txt", "😀/a b.txt"])

    def test_long_paths(self):
        deep = "/".join(["x" * 100] * 6)
        self.check_names([deep + "/a.txt"])
        self.assertEqual(self.index(directory="d\\" + deep), {"a.txt": "text 0"})

    def test_device_names_are_plain_names(self):
        self.check_names(["nul", "con.txt", "aux/com1"])

    @needs_ntfs
    def test_half_a_surrogate_pair(self):
        self.check_names(["a\ud800", "a\udc00", "\ud800/b"])

    @needs_ntfs
    def test_final_dots_and_spaces(self):
        self.check_names(["a", "a.", "a ", "b./c"])

    def test_many_names(self):
        self.check_names([f"{number:040}" for number in range(500)])

    def test_each_spelling_of_dir(self):
        self.write("a/b.txt", "plum")
        forward = self.dir.replace("\\", "/")
        for spelling in [self.dir, forward, self.dir + "\\", forward + "/", "d", ".\\d\\a\\..",
                         self.dir[2:], self.dir[:2] + "d", VERBATIM + self.dir, self.dir.upper()]:
            with self.subTest(spelling):
                self.assertEqual(self.index(directory=spelling), {"a/b.txt": "plum"})
                options = self.db.execute("SELECT options FROM idx_info").fetchone()[0]
                self.assertIn(forward.lower(), options.lower())

    def test_dir_may_be_a_file(self):
        self.write("a.txt", "plum")
        self.assertEqual(self.index(directory="d\\a.txt"), {"a.txt": "plum"})

    def test_dir_may_not_be_a_device(self):
        with self.assertRaisesRegex(sqlite3.Error, "cannot read the directory 'nul'"):
            self.index(directory="nul")

    def test_a_stored_key_stays_below_dir(self):
        """An archive's members give such keys, and then a directory takes the archive's place."""
        names = ["..\\..\\outside.txt", "inside.txt:stream", "nul", "sub\\a.txt"]
        self.write("a.tar", tar_of({name: b"plum" for name in names}))
        self.assertEqual(len(self.index("archives=1, hidden=1")), len(names))
        os.remove("d/a.tar")
        for name in ["a.tar/inside.txt", "a.tar/sub/a.txt"]:
            self.write(name, "plum")
        for path in ["outside.txt"] + ([] if IS_WINE else ["d/a.tar/inside.txt:stream"]):
            with open(path, "w") as file:
                file.write("plum")
        for name in names:
            with self.subTest(name):
                text = None
                with contextlib.suppress(sqlite3.OperationalError):
                    text, = self.db.execute("SELECT invindex_text('idx', ?)",
                                            ["a.tar/" + name]).fetchone()
                self.assertIsNone(text)


@needs_ntfs
class Links(Case):
    def test_junction(self):
        self.write("real/a.txt", "plum")
        _winapi.CreateJunction(self.dir + "\\real", self.dir + "\\junction")
        self.assertEqual(self.index(), {"junction": "link", "real/a.txt": "plum"})
        self.assertEqual(self.index("links=follow"),
                         {"junction/a.txt": "plum", "real/a.txt": "plum"})

    def test_loop(self):
        self.write("a.txt", "plum")
        _winapi.CreateJunction(self.dir, self.dir + "\\loop")
        self.assertEqual(self.index("links=follow"), {"a.txt": "plum", "loop": "link"})

    def test_symbolic_link(self):
        self.write("a.txt", "plum")
        try:
            os.symlink("a.txt", "d/b.txt")
        except OSError:
            self.skipTest("this user may not make symbolic links")
        self.assertEqual(self.index(), {"a.txt": "plum", "b.txt": "link"})
        self.assertEqual(self.index("links=follow"), {"a.txt": "plum", "b.txt": "plum"})

    def test_other_reparse_points_are_files(self):
        text = "plum " * 10000
        self.write("a.txt", text)
        subprocess.run(["compact", "/c", "/exe", "d\\a.txt"], capture_output=True, check=True)
        self.assertEqual(self.index(), {"a.txt": text})


class OpenFiles(Case):
    def hold(self, path, sharing):
        delete = 0x10000
        handle = _winapi.CreateFile(path, _winapi.GENERIC_WRITE | delete, sharing, 0,
                                    _winapi.OPEN_EXISTING, 0, 0)
        return self.enterContext(open(msvcrt.open_osfhandle(handle, 0), "wb", buffering=0))

    def test_open_for_writing_and_deleting(self):
        file = self.hold(self.write("a.log", "plum"), sharing=1)
        self.assertEqual(self.index(), {"a.log": "plum"})
        file.write(b"pears")
        self.assertEqual(self.refresh(), {"changed": 1})

    def test_locked(self):
        self.write("a.txt", "plum")
        self.hold(self.write("b.pst", "pear"), sharing=0)
        with self.assertRaisesRegex(sqlite3.Error, "cannot read 'b.pst': "):
            self.index()
        self.assertEqual(self.index("exclude='*.pst'"), {"a.txt": "plum"})

    def test_locked_for_a_moment(self):
        threading.Timer(0.1, self.hold(self.write("a.txt", "plum"), sharing=0).close).start()
        self.assertEqual(self.index(), {"a.txt": "plum"})

    def test_own_database(self):
        self.write("a.txt", "plum")
        self.connect("d\\own.db")
        self.assertEqual(self.index(), {"a.txt": "plum"})
        self.db.execute("PRAGMA journal_mode = WAL")
        self.assertEqual(self.index(), {"a.txt": "plum"})

    def test_another_database(self):
        self.write("a.txt", "plum")
        other = self.enterContext(contextlib.closing(sqlite3.connect("d/b.db")))
        other.executescript("CREATE TABLE t(a); BEGIN EXCLUSIVE; INSERT INTO t VALUES (1)")
        self.assertEqual(self.index(),
                         {"a.txt": "plum", "b.db": "binary", "b.db-journal": "binary"})

    def test_edit_that_keeps_size_and_time(self):
        path = self.write("a.txt", "plum")
        before = os.stat(path)
        time.sleep(0.1)
        self.index()
        self.write("a.txt", "pear")
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
        time.sleep(0.1)
        self.assertEqual(self.refresh(), {"changed": 1})

    def test_an_unchanged_file_is_not_read(self):
        path = self.write("a.txt", "plum")
        time.sleep(0.1)
        self.index()
        self.hold(path, sharing=0)
        self.assertEqual(self.refresh(), {"unchanged": 1})


def tar_of(members, form=tarfile.PAX_FORMAT):
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w", format=form) as tar:
        for name, content in members.items():
            header = tarfile.TarInfo(name)
            header.size = len(content)
            tar.addfile(header, io.BytesIO(content))
    return out.getvalue()


class Contents(Case):
    def test_members_names(self):
        members = dict.fromkeys(["é/日本語.txt", "😀.txt"], b"plum")
        self.write("pax.tar", tar_of(members))
        self.write("gnu.tar", tar_of(members, tarfile.GNU_FORMAT))
        with zipfile.ZipFile("d/a.zip", "w", zipfile.ZIP_LZMA) as archive:
            for name, content in members.items():
                archive.writestr(name, content)
        self.assertEqual(self.index("archives=1"), {
            f"{archive}/{name}": "plum"
            for archive in ["pax.tar", "gnu.tar", "a.zip"] for name in members})

    def test_encodings(self):
        for encoding, text in {
                "latin1": "café", "windows-1252": "€ œuf", "koi8-r": "слива", "utf-16": "😀 é",
                "utf-32": "😀 é", "shift_jis": "日本語", "euc-kr": "자두", "gb18030": "李子 자두 ｶ 😀",
                "big5": "李子", "iso-2022-jp": "日本語"}.items():
            with self.subTest(encoding):
                self.write("a.txt", text.encode(encoding))
                self.assertEqual(self.index(f"encoding='{encoding}'"), {"a.txt": text})

    def test_without_a_byte_order_mark(self):
        for encoding in ["utf-16", "utf-32"]:
            self.write("a.txt", "plum".encode(encoding + "-le"))
            self.assertEqual(self.index(f"encoding='{encoding}'"), {"a.txt": "plum"})

    def test_html_on_many_threads(self):
        for number in range(200):
            self.write(f"{number}.html", f"<p>plum&eacute; <b>{number}</b>" + " " * 50000)
        documents = self.index("formats=html, threads=8")
        self.assertEqual({name: text.split() for name, text in documents.items()},
                         {f"{number}.html": ["plumé", str(number)] for number in range(200)})

    @unittest.skipUnless(os.path.isdir(os.environ["INVINDEX_FOLIO"]), "the folio is not here")
    def test_folio_from_archives(self):
        for form in ["gztar", "zip"]:
            archive = shutil.make_archive("folio", form, os.environ["INVINDEX_FOLIO"])
            self.db.execute(f"""CREATE VIRTUAL TABLE {form} USING
                invindex(dir={quoted(archive)}, tokenizer=letters, invalid=replace)""")
            self.db.execute(f"SELECT invindex_views('{form}')")
            lines = self.db.execute(f"SELECT line || char(10) FROM {form}_lines")
            self.assertEqual(hashlib.sha256("".join(line for line, in lines).encode()).hexdigest(),
                             "b39bd447553ddaa73e1c2224e8a43ceb0b1712862774a8d72bc3df255d8a8875")

    def test_shell(self):
        self.write("a.txt", "plum plum")
        run = subprocess.run([os.environ["SQLITE3"]], capture_output=True, text=True, input=f"""
.load {quoted(EXTENSION.removesuffix(".dll"))}
CREATE VIRTUAL TABLE idx USING invindex(dir=d);
SELECT * FROM idx;""")
        self.assertEqual((run.stdout, run.stderr), ("plum|a.txt|2|2|1\n", ""))


class Pdftotext(Case):
    def setUp(self):
        super().setUp()
        self.addCleanup(os.environ.__setitem__, "PATH", os.environ["PATH"])
        os.environ["PATH"] = f'C:\\nowhere;;"{BUILD}/mock"'

    def text_of(self, order):
        self.write("a.pdf", "%PDF " + order)
        return self.index("formats=pdf")["a.pdf"]

    def test_input_and_arguments(self):
        self.assertEqual(self.text_of("\r\n\x1a" * 1000000),
                         "3000005 -q -htmlmeta -enc UTF-8 -eol unix - -")

    def test_only_from_the_path(self):
        shutil.copy(BUILD + "/mock/pdftotext.exe", ".")
        with open("d/pdftotext.bat", "w") as file:
            file.write("echo plum")
        os.environ["PATH"] = ".;;" + self.dir
        with self.assertRaisesRegex(sqlite3.Error, "not on the PATH"):
            self.text_of("")

    def test_failure(self):
        with self.assertRaisesRegex(sqlite3.Error, "pdftotext crashed"):
            self.text_of("fail")

    def test_flood(self):
        with self.assertRaisesRegex(sqlite3.Error, "gave more than 32 MiB"):
            self.text_of("flood")

    def test_interrupt(self):
        threading.Timer(1, self.db.interrupt).start()
        with self.assertRaisesRegex(sqlite3.Error, "interrupt"):
            self.text_of("hang")

    def test_inherits_no_handle(self):
        event = KERNEL.CreateEventW(None, True, False, None)
        os.set_handle_inheritable(event, True)
        self.assertEqual(self.text_of(f"signal {event}"), "tried")
        self.assertEqual(_winapi.WaitForSingleObject(event, 0), _winapi.WAIT_TIMEOUT)

    def test_leaves_no_child(self):
        self.write("a.pdf", "%PDF fork")
        self.db.execute("CREATE VIRTUAL TABLE idx USING invindex(dir=d, formats=pdf)")
        child = int(self.db.execute("SELECT word FROM idx_words").fetchone()[0])
        self.assertNotEqual(child, 0)
        process = KERNEL.OpenProcess(_winapi.SYNCHRONIZE, False, child)
        self.assertTrue(not process or _winapi.WaitForSingleObject(process, 10000) == 0)


if __name__ == "__main__":
    unittest.main()
