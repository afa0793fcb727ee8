"""Results as JUnit XML, which CI systems read."""

import re
from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from bot.scripts.playing import Run
from tasks.script import Script

_NOT_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


def junit(desk: str, results: Sequence[tuple[Script, list[Run]]]) -> str:
    """One case a script. It fails with the first of its runs that did not pass."""
    suite = Element("testsuite", name=desk, tests=str(len(results)))
    for script, runs in results:
        seconds = f"{sum(run.seconds for run in runs):.3f}"
        case = SubElement(suite, "testcase", classname=script.path.stem, name=script.name, time=seconds)
        case.set("file", str(script.path))
        if bad := [run for run in runs if run.verdict != "passed"]:
            first = bad[0]
            case.set("line", str(script.line_of(first.step)))
            message = " ".join([*first.problems, f"({len(bad)} of {len(runs)} runs)"])
            kind = "failure" if first.verdict == "failed" else "error"
            SubElement(case, kind, message=message).text = "\n".join(first.transcript)
    for kind in ("failure", "error"):
        suite.set(f"{kind}s", str(len(suite.findall(f"testcase/{kind}"))))
    suite.set("time", f"{sum(run.seconds for _, runs in results for run in runs):.3f}")
    root = Element("testsuites")
    root.append(suite)
    indent(root)
    return '<?xml version="1.0" encoding="utf-8"?>\n' + _NOT_XML.sub("\ufffd", tostring(root, "unicode")) + "\n"
