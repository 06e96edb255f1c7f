"""A release's scenario files stay what they were, whatever happens to the explorer's."""

from tools.project import Unusable
from tools.release.stored import list_scenarios, releases, unpack_scenarios
from tools.release.tokens import read_runs
from tools.scratch_case import ScratchCase


class StoredTest(ScratchCase):
    def test_the_tree_has_each_file_of_each_release(self) -> None:
        for folder in releases():
            out = unpack_scenarios(folder, self.scratch / folder.name)
            self.assertLessEqual({run.subject for run in read_runs(folder) if "/" in run.subject},
                                 {str(file.relative_to(out)) for file in out.glob("*/*")})

    def test_an_edit_is_refused_with_a_command_that_brings_back_the_released_file(self) -> None:
        live, release = self.scratch / "explorer/sum.json", self.scratch / "releases/0.1"
        live.parent.mkdir()
        release.mkdir(parents=True)
        live.write_text("released")
        self.outcome("sh", "-c", "git init && git add explorer", cwd=self.scratch)
        list_scenarios(release, [live])
        live.write_text("edited")
        with self.assertRaisesRegex(Unusable, "sum.json has changed") as refusal:
            unpack_scenarios(release, self.scratch / "out", self.scratch)
        self.outcome("sh", "-c", str(refusal.exception).splitlines()[-1], cwd=self.scratch)
        out = unpack_scenarios(release, self.scratch / "out", self.scratch)
        self.assertEqual((out / "scenarios/sum.json").read_text(), "released")
