"""A model means the same however it was saved."""
import struct

import pytest
from reading import ONE_TRANSACTION, messages, savevalues

NOTE = "Заявки приходят в кассу и ждут своей очереди"
MODEL = f"""; {NOTE}
\tGENERATE\t,,,1 ; {NOTE}
\tSAVEVALUE Result,(9\\2-(3'GE'2))
\tSAVEVALUE Note,"{NOTE}"
\tTERMINATE 1
\tSTART 1
"""
EXPECTED = {"RESULT": 3, "NOTE": NOTE}


def run_bytes(gpssmc, data, status=0):
    (gpssmc.folder / "model.gps").write_bytes(data)
    return gpssmc("report", "model.gps", status=status)


def rtf(text, escape):
    body = "".join({"\n": "\\par\r\n", "\t": "\\tab ", "\\": "\\\\"}.get(c, c) if c.isascii() else escape(c)
                   for c in text).replace("SAVEVALUE", "SAVE\\cf1\\lang1033 VALUE")
    fonts = r"{\fonttbl{\f0\fnil\fcharset0 Courier;}{\f1\fnil\fcharset204{\*\fname Courier;}Courier CYR;}}"
    return (r"{\rtf1\ansi\ansicpg1252" + fonts + r"{\colortbl ;\red0;}{\*\generator x;}\uc1\f1 " + body + "}").encode()


def as_byte(character):
    return "\\'" + character.encode("cp1251").hex()


def saved(kind, text, header=9620):
    """The header holds PLUS text that is no part of the model."""
    return (struct.pack("<I", kind) + b"{\\rtf1 PROCEDURE Stale()}").ljust(header, b"\0") + text + b"\r\n\0tail"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1251", "cp866", "koi8-r"])
def test_encodings(gpssmc, encoding):
    assert savevalues(run_bytes(gpssmc, MODEL.encode(encoding)).stdout) == EXPECTED


@pytest.mark.parametrize("note", ["Ђ", "№ 1", "я", "ОА-2 – 5 мин"])
def test_comment_too_short_to_show_its_code_page(gpssmc, note):
    model = ONE_TRANSACTION.format(f"SAVEVALUE 1,2 ; {note}")
    assert savevalues(run_bytes(gpssmc, model.encode("cp1251")).stdout) == {"1": 2}


def test_big_endian_utf16(gpssmc):
    assert savevalues(run_bytes(gpssmc, ("\ufeff" + MODEL).encode("utf-16-be")).stdout) == EXPECTED


@pytest.mark.parametrize("end", ["\r\n", "\r", "\r\r\n", "\u2028", "\v"])
def test_line_ends(gpssmc, end):
    assert savevalues(run_bytes(gpssmc, (MODEL.replace("\n", end) + "\x1a").encode()).stdout) == EXPECTED
    wrong = run_bytes(gpssmc, MODEL.replace("TERMINATE", "TERMINAT").replace("\n", end).encode(), status=1)
    assert messages(wrong.stderr)[0].line == 5


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_text_pasted_from_a_document(gpssmc, encoding):
    lines = "SAVE\u00adVALUE\u00a0Result,(9\u00a0–\u00a0(3‘GE’2))\nSAVEVALUE Note,“a b”\nSAVEVALUE Plain,\"«a» – b\""
    report = run_bytes(gpssmc, ONE_TRANSACTION.format(lines).encode(encoding)).stdout
    assert savevalues(report) == {"RESULT": 8, "NOTE": "a b", "PLAIN": "«a» – b"}


@pytest.mark.parametrize("data", [
    saved(2003, rtf(MODEL, as_byte)), saved(2002, rtf(MODEL, as_byte), header=3258),
    saved(2003, rtf(MODEL, lambda character: f"\\u{ord(character)}?"), header=12000), rtf(MODEL, as_byte)],
    ids=["version 2003", "version 2002", "Unicode escapes", "bare RTF"])
def test_saved_models(gpssmc, data):
    assert savevalues(run_bytes(gpssmc, data).stdout) == EXPECTED


@pytest.mark.parametrize("data, cause", [
    (saved(8003, rtf(MODEL, as_byte)), "a GPSS World report, not a model"),
    (saved(7014, b""), "a saved simulation"),
    (saved(2003, rtf(MODEL, as_byte))[:-40], "cut short"),
    (saved(2003, b"")[:100], "cut short"),
    (b"PK\3\4\0\0\x08\0\xff\xfe", "not plain text"),
    (b"G\0E\0N\0", "UTF-16 with no byte order mark")], ids=lambda value: value if isinstance(value, str) else "")
def test_files_that_are_no_model(gpssmc, data, cause):
    assert cause in run_bytes(gpssmc, data, status=1).stderr


@pytest.mark.parametrize("path, cause", [("absent.gps", "No such file"), (".", "a folder")])
def test_paths_that_are_no_model(gpssmc, path, cause):
    assert cause in gpssmc("check", path, status=1).stderr


def test_include_is_relative_to_its_file_and_read_as_on_windows(gpssmc):
    (gpssmc.folder / "parts").mkdir()
    gpssmc.write("parts/first.txt", 'SAVEVALUE 1,1\nINCLUDE "Second.TXT"\nSAVEVALUE 1,(X1#10)')
    gpssmc.write("parts/second.txt", "SAVEVALUE 1+,2")
    model = gpssmc.write("model.gps", ONE_TRANSACTION.format('INCLUDE "PARTS\\first.txt" ; note'))
    assert savevalues(gpssmc("report", model).stdout) == {"1": 30}


def test_mistake_in_an_included_file_names_that_file(gpssmc):
    gpssmc.write("part.txt", "\nSEZE Cpu\n")
    stderr = gpssmc("check", gpssmc.write("model.gps", ONE_TRANSACTION.format('INCLUDE "part.txt"')), status=1).stderr
    assert [message[:3] for message in messages(stderr)] == [("part.txt", 2, 1)]


def test_missing_include_is_the_only_error(gpssmc):
    model = gpssmc.write("model.gps", ONE_TRANSACTION.format('INCLUDE "gone.txt"\nENTER Crew'))
    (message,) = messages(gpssmc("check", model, status=1).stderr)
    assert "cannot include gone.txt: No such file" in message.text


@pytest.mark.parametrize("name", ["{outside}/part.txt", "../{outside.name}/part.txt", "link/part.txt"])
def test_include_stays_in_its_folders(gpssmc, tmp_path_factory, name):
    outside = tmp_path_factory.mktemp("outside")
    (outside / "part.txt").write_text("SAVEVALUE 1,5\n")
    (gpssmc.folder / "link").symlink_to(outside)
    model = gpssmc.write("model.gps", ONE_TRANSACTION.format(f'INCLUDE "{name.format(outside=outside)}"'))
    assert "--allow-read" in gpssmc("check", model, status=1).stderr
    assert savevalues(gpssmc("report", model, "--allow-read", outside).stdout) == {"1": 5}
