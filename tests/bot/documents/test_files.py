import asyncio
import csv
import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.fakes.model import Fault, Hold

NOTES = "extract --desk desk --task call_notes"
WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
TEXTS = ["Acme, Inc; called", "Zoë 来电\nagain"]


def text_in(body):
    return body["messages"][1]["content"].removeprefix("<<<text\n").rpartition("\n>>>")[0]


def echo(body):
    return {"supplier": text_in(body), "promises": []}


def outcomes(lines):
    return [line["data"]["supplier"] if "data" in line else line["error"] for line in lines]


def saved(name="out.jsonl"):
    return [json.loads(line) for line in Path(name).read_text().splitlines()]


@pytest.fixture(autouse=True)
def echoing(model):
    model.default = echo


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'id,note\n1,"Acme, Inc; called"\n2,"Zoë 来电\nagain"\n'),
        ("a.csv", '\ufeffid;Note \r\n1;"Acme, Inc; called"\r\n;\r\n\r\n2;"Zoë 来电\r\nagain"'),
        ("a.csv", 'Calls,\nExported,2027-01-02\n,\nid,note\n1,"Acme, Inc; called"\n2,"Zoë 来电\nagain"\n'),
        ("a.csv", 'sep=;\rid;note\r1;"Acme, Inc; called"\r2;"Zoë 来电\ragain"\r'),
        ("A.TSV", 'note\tid\nAcme, Inc; called\t1\n"Zoë 来电\nagain"\t2\n'),
        ("a.csv", 'note\n"Acme, Inc; called"\n"Zoë 来电\nagain"\n'),
        ("a.txt", 'id\tnote\n1\tAcme, Inc; called\n2\t"Zoë 来电\nagain"\n'),
        ("a.csv", '```csv\nid,note\n1,"Acme, Inc; called"\n2,"Zoë 来电\nagain"\n```\n'),
        ("a.json", '[\n {"note": "Acme, Inc; called"},\n {"note": "Zoë 来电\\nagain"}\n]'),
        ("a.jsonl", '\ufeff{"note": "Acme, Inc; called"}\r\n\r\n{"id": 2, "note": "Zoë 来电\\nagain"}'),
    ],
)
async def test_a_table_reads_the_same_however_it_was_saved(frontdesk, write, name, content):
    assert outcomes((await frontdesk(f"{NOTES} --column note", write(name, content))).lines) == TEXTS


async def test_without_a_column_the_whole_row_is_the_document(frontdesk, write):
    ran = await frontdesk(NOTES, write("a.csv", "Calls in May;;\n\nwho;what;\nAcme;bolts, nuts;\nZed;tape;late\n"))
    assert [line["source"] for line in ran.lines] == ["a.csv:4", "a.csv:5"]
    assert outcomes(ran.lines) == ["who: Acme\nwhat: bolts, nuts", "who: Zed\nwhat: tape\ncolumn 3: late"]


async def test_a_single_column_keeps_its_unquoted_commas(frontdesk, write):
    ran = await frontdesk(NOTES, write("a.csv", "text\nHello, Acme\nBye, Zed\nYes, please\n"))
    assert outcomes(ran.lines) == ["Hello, Acme", "Bye, Zed", "Yes, please"]


@pytest.mark.parametrize("above", ["note\n", "Calls in May\n\nnote\n", "# Exported today\nnote\n", "内容,\n", ""])
async def test_a_single_column_loses_no_row_and_gains_no_heading(frontdesk, write, above):
    end = ",\n" if "," in above else "\n"
    ran = await frontdesk(NOTES, write("a.csv", f"{above}Acme rang about the lids{end}Zed is late{end}"))
    assert outcomes(ran.lines) == ["Acme rang about the lids", "Zed is late"]


async def test_a_table_with_no_header_keeps_its_first_row(frontdesk, write):
    ran = await frontdesk(NOTES, write("a.csv", "1,Acme\n2,Zed\n"))
    assert outcomes(ran.lines) == ["column 1: 1\ncolumn 2: Acme", "column 1: 2\ncolumn 2: Zed"]


async def test_an_empty_export_among_other_files_is_reported(frontdesk, write):
    ran = await frontdesk(NOTES, write("a.csv", "id,note\n"), write("b.txt", "fine"))
    assert outcomes(ran.lines) == ["it has no rows", "fine"]


async def test_a_saved_mail_is_decoded(frontdesk, write):
    mail = "Subject: =?utf-8?q?Zo=C3=AB?=\nX-Spam: 0\nContent-Transfer-Encoding: base64\n\nQ2Fmw6kgbGlkcw==\n"
    assert outcomes((await frontdesk(NOTES, write("a.eml", mail))).lines) == ["Subject: Zoë\n\nCafé lids"]


@pytest.mark.parametrize("mistake", ["typo.csv", "a.csv --column nope"])
async def test_a_mistyped_input_leaves_earlier_results_alone(frontdesk, write, mistake):
    await frontdesk(f"{NOTES} -o out.jsonl", write("a.csv", "note\nfine\n"))
    ran = await frontdesk(f"{NOTES} -o out.jsonl {mistake}")
    assert (ran.status, "left as it was" in ran.err, outcomes(saved())) == (1, True, ["fine"])


async def test_what_cannot_be_read_is_an_error_line_and_the_rest_goes_on(frontdesk, write):
    write("in/a.csv", b'id,note\n1,caf\xe9\n2,one,two\n3,\n4,fine\n5,"never closed\n6,spared\n')
    write("in/b.csv", "id,body\n1,x\n")
    write("in/c.jsonl", '{"note": \n{"note": "good"}\n')
    write("in/d/photo.png", b"\x89PNG\0\xff")
    write("in/e.md", "# Last")
    write("in/.hidden", "not a document")
    ran = await frontdesk(f"{NOTES} --column note in missing.txt")
    causes = ["UTF-8", "3 cells", "no text", "fine", "quotes", "spared", "columns are: id, body", "truncated"]
    for cause, outcome in zip([*causes, "good", "UTF-8", "# Last", "No such file"], outcomes(ran.lines), strict=True):
        assert cause in outcome
    assert ran.status == 1


async def test_one_row_that_breaks_the_server_fails_alone(frontdesk, model, write):
    model.default = lambda body: Fault(500, headers={"Retry-After": "0.001"}) if text_in(body) == "bad" else echo(body)
    ran = await frontdesk(f"{NOTES} --concurrency 1", write("a.csv", "text\nbad\ngood\n"))
    assert ["data" in line for line in ran.lines] == [False, True]


async def test_calls_overlap_up_to_the_limit_and_lines_keep_their_order(frontdesk, model, write):
    first, others = Hold(), []

    def reply(body):
        if text_in(body) == "0":
            first.reply = echo(body)
            return first
        others.append(text_in(body))
        if len(others) == 9:
            first.release()
        return echo(body)

    model.default = reply
    ran = await frontdesk(f"{NOTES} --concurrency 2", write("a.csv", "\n".join(["n", *"0123456789"])))
    assert others == list("123456789")  # the one free worker took them in turn
    assert outcomes(ran.lines) == list("0123456789")


async def test_csv_cells_cannot_run_as_formulas(frontdesk, write):
    cells = ["=1+1", "+SUM(A1)", "@cmd", "-2+3", "＝1", "plain"]
    await frontdesk(f"{NOTES} -o out.csv", write("=a.jsonl", "\n".join(map(json.dumps, cells))))
    rows = list(csv.DictReader(io.StringIO(Path("out.csv").read_text(encoding="utf-8-sig"))))
    assert [row["supplier"] for row in rows] == [*(f"'{cell}" for cell in cells[:-1]), "plain"]
    assert (rows[0]["source"], rows[0]["promises"]) == ("'=a.jsonl:1", "[]")


@pytest.mark.parametrize("arguments", ["in/a.txt -o in/a.txt", "in -o in/out.jsonl", "in/a.txt -o link"])
async def test_output_never_overwrites_an_input(frontdesk, write, arguments):
    os.link(write("in/a.txt", "precious"), "link")
    ran = await frontdesk(f"{NOTES} {arguments}")
    assert (ran.status, Path("in/a.txt").read_text()) == (1, "precious")
    assert "Choose another" in ran.err


async def test_resume_after_a_kill_redoes_only_what_failed_changed_or_was_never_done(frontdesk, model, write):
    stuck = Hold()
    model.default = lambda body: {"fails": Fault(400), "stuck": stuck}.get(text_in(body)) or echo(body)
    write("a.csv", "text\ndone\nfails\nold\nstuck\n")
    command = f"{NOTES} --concurrency 1 -o out.jsonl a.csv"
    program = [sys.executable, "-c", "from bot.cli import app; app()", *command.split()]
    process = await asyncio.create_subprocess_exec(*program, env=os.environ | model.environ, stdin=subprocess.DEVNULL)
    await stuck.arrived.wait()
    process.kill()
    await process.wait()
    write("out.jsonl", Path("out.jsonl").read_bytes()[:-9])

    write("a.csv", "text\ndone\nfails\nedited\nstuck\n")
    model.default, model.requests = echo, []
    ran = await frontdesk(f"{command} --resume")
    assert list(map(text_in, model.requests)) == ["fails", "edited", "stuck"]
    assert (ran.status, outcomes(saved())) == (0, ["done", "fails", "edited", "stuck"])
    assert Path("out.jsonl.resume").stat().st_mode & 0o077 == 0


async def test_word_files_are_read_with_their_tables_headers_and_footnotes(frontdesk, write):
    docx = pytest.importorskip("docx")
    document = docx.Document()
    document.add_paragraph("Called\tAcme")
    for cell, text in zip(document.add_table(1, 2).rows[0].cells, ["bolts", "40"], strict=True):
        cell.text = text
    document.sections[0].header.paragraphs[0].text = "Buying"
    notes = f'<footnotes xmlns="{WORD}"><footnote><p><r><t>Net of tax</t></r></p></footnote></footnotes>'
    part = docx.opc.part.Part(docx.opc.packuri.PackURI("/word/footnotes.xml"), "application/xml", notes.encode())
    document.part.relate_to(part, docx.opc.constants.RELATIONSHIP_TYPE.FOOTNOTES)
    document.save("a.docx")
    ran = await frontdesk(NOTES, "a.docx", write("b.docx", "not a Word file"))
    assert outcomes(ran.lines)[0] == "Called\tAcme\nbolts | 40\nBuying\nNet of tax"
    assert "damaged" in ran.lines[1]["error"]


async def test_pdf_files_are_read_with_what_was_typed_into_their_forms(frontdesk, write):
    pytest.importorskip("pypdf")
    pdf = (
        "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
        "3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]/Contents 4 0 R"
        "/Annots[<</Subtype/Widget/FT/Tx/T(Supplier)/V(Zed)>><</Subtype/Link>>]"
        "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj\n"
        "4 0 obj<</Length 29>>stream\nBT/F 9 Tf(Called Acme)Tj ET  \nendstream endobj\n"
        "trailer<</Root 1 0 R>>\nstartxref\n1\n%%EOF"
    )
    assert outcomes((await frontdesk(NOTES, write("a.pdf", pdf))).lines) == ["Called Acme\nSupplier: Zed"]


async def test_without_the_extra_a_pdf_says_what_to_install(frontdesk, write, monkeypatch):
    monkeypatch.setitem(sys.modules, "pypdf", None)
    assert ".[documents]" in (await frontdesk(NOTES, write("a.pdf", "%PDF"))).line["error"]
