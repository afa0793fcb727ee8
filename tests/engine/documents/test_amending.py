from datetime import date

from engine.documents import Extractor, lay_out
from tasks import bundled
from tasks.loader import load_desk
from tests.fakes.model import FakeModel

DESK = load_desk(bundled.folder("documents"))
TASK = DESK.tasks["purchase_request"]
RECORD = TASK.examples[0].output


async def amend(words, *replies):
    async with FakeModel(*replies) as server:
        extractor = Extractor(DESK.tasks, None, server.client(), DESK.profile)
        return await extractor.amend(TASK, RECORD, words, date(2027, 3, 3))


async def test_a_follow_up_changes_only_what_it_names():
    result = await amend("the budget is 5,000, by tomorrow", {"budget": 5000, "needed_by": "tomorrow"})
    assert result.data == RECORD | {"budget": 5000, "needed_by": "2027-03-04"}


async def test_a_reply_that_would_wipe_the_record_is_sent_back():
    result = await amend("the budget is 5,000", dict.fromkeys(RECORD) | {"items": [], "budget": 5000}, {"budget": 5000})
    assert (result.repairs, result.data) == (1, RECORD | {"budget": 5000})


def test_a_record_is_laid_out_in_the_persons_language():
    rows = dict(lay_out(TASK, RECORD | {"supplier": None}, "es"))
    assert rows["Artículos"] == "Nombre: Dehumidifier; Cantidad: 4; Precio unitario: 315"
    assert dict(lay_out(TASK, RECORD))["Budget"] == "1,370"
    assert (rows["Proveedor"], rows["Fecha límite"]) == ("—", "miércoles, 17 de junio de 2026")
