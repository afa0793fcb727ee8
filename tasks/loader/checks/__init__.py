"""What a file's own format cannot know: whether its names exist, and whether its parts fit together."""

from tasks.desk import Desk
from tasks.loader.checks.calls import Calls
from tasks.loader.checks.names import Names
from tasks.loader.checks.pipelines import output_mistakes, step_mistakes
from tasks.loader.checks.profile import profile_mistakes
from tasks.loader.checks.tasks import TaskCheck
from tasks.loader.files import DeskFiles


def cross_check(files: DeskFiles, desk: Desk) -> None:
    """Report each mistake to the file that it is in."""
    profile = files.profile.file
    teams = Names("team", desk.profile.teams, profile, ("teams",))
    audiences = Names("audience", desk.profile.audiences, profile, ("audiences",))
    calls = Calls(desk, files.calls.file)

    if files.profile.model:
        profile.report_all(profile_mistakes(desk.profile))
    files.calls.file.report_all(calls.mistakes(audiences))
    for each in files.tasks:
        if each.model:
            each.file.report_all(TaskCheck(each.model, each.file, desk.profile, teams, audiences, calls).mistakes())
    has_every_task = all(each.model for each in files.tasks)
    for pipeline in files.pipelines:
        if pipeline.model:
            if has_every_task:
                pipeline.file.report_all(step_mistakes(pipeline.model, desk.tasks))
            pipeline.file.report_all(output_mistakes(pipeline.model))
