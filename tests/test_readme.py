import re
from pathlib import Path

from tests.fakes.serving import frontdesk

README = (Path(__file__).parents[1] / "README.md").read_text("utf-8")


async def test_the_transcript_is_what_the_demo_says():
    lines = re.search(r"```transcript\n(.*?)```", README, re.S)[1].splitlines()
    typed = [line.removeprefix("> ") for line in lines if line.startswith("> ")]
    status, printed = await frontdesk("chat", stdin="\n".join(typed))
    assert status == 0
    assert "\n".join(line for line in lines if not line.startswith("> ")) in re.sub("\n+", "\n", printed)
