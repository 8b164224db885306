import numpy as np
import pytest
import torch
from safetensors.numpy import save_file
from scipy.special import expit

from tests.photo.pictures import drawing
from tictac.core.paths import SHIPPED
from tictac.core.tensor_file import read_arrays
from tictac.photo.calibration import Calibration, Evidence
from tictac.photo.cell_reader import CellReader, close_ups_of, load_cell_reader, view_of
from tictac.photo.evaluation import SceneResult, calibrate, reliability
from tictac.photo.inspection import Inspection, given_the_numbering, inspect
from tictac.photo.reader import PhotoReader, Reading

CROSSINGS = np.array([[362.0, 258], [522, 257], [524, 417], [364, 418]])


def test_an_overconfident_reader_is_toned_down(tmp_path):
    """Its log odds are twice the true ones when it finds a board, and right when it refuses."""
    rng, trials = np.random.default_rng(0), []
    for log_odds in rng.uniform(-4, 8, 3000):
        for board, share in (("X........", 0.5), (None, 1)):
            reading = Reading(board, 0, evidence=Evidence(rng.random(), expit(log_odds), rng.random()))
            trials.append(SceneResult(reading, board if rng.random() < expit(share * log_odds) else "O........"))
    calibrate(trials).save(tmp_path / "file")
    calibration, evidence = Calibration.load(tmp_path / "file"), Evidence(0.5, expit(2), 0.5)
    assert calibration.confidence(evidence, found=True) == pytest.approx(expit(1), abs=0.03)
    assert calibration.confidence(evidence, found=False) == pytest.approx(expit(2), abs=0.03)


def test_reliability_counts_by_confidence():
    answers = [("X", 1, "X"), ("X", 0.99, None), (None, 0.6, None), (None, 0.7, "X")]
    counted = reliability([SceneResult(Reading(board, confidence), truth) for board, confidence, truth in answers])
    assert counted["sure"] == counted["by_confidence"]["98% to 100%"] == {"answers": 2, "expected_right": 2, "right": 1}
    assert counted["by_confidence"]["50% to 90%"] == {"answers": 2, "expected_right": 1.3, "right": 1}


@pytest.mark.parametrize(
    ("cells", "board"),
    [
        *((numbers, ".........") for numbers in ("123456789", "012345678", "789456123")),
        ("1O3456789", ".O......."),
        ("9X7654321", ".X......."),  # with an X on it, any numbering will do
        ("XO?......", "XO......."),
        ("725O46831", None),
        ("XO???....", None),
    ],
)
def test_what_may_stand_in_a_boards_cells(cells, board):
    contents = np.eye(5)[[3 if cell.isdigit() else ".OX#?".index(cell) for cell in cells]]
    seen = Inspection(CROSSINGS, 1, contents, np.eye(10)[[int(cell) if cell.isdigit() else 0 for cell in cells]])
    assert (seen.board if seen.credit >= 0.5 else None) == board


@pytest.mark.parametrize(
    ("cells", "chance"),
    [
        ("123456789", 10 / 11),
        ("987126345", 1 / 2),  # in no order
        ("XO..X6O..", (10 + 10 + 1) / (11 + 1 + 11 + 2)),  # two of the three numberings have a 6 there
    ],
)
def test_what_looks_as_much_like_an_o_as_a_six_is_a_six_among_numbers_in_order(cells, chance):
    contents = np.eye(5)[[3 if cell.isdigit() else ".OX".index(cell) for cell in cells]]
    contents[5] = 0, 0.5, 0, 0.5, 0
    found = given_the_numbering(contents, np.eye(10)[[int(cell) if cell.isdigit() else 0 for cell in cells]])
    assert found[5] == pytest.approx([0, 1 - chance, 0, chance, 0], abs=1e-6)
    assert np.delete(found, 5, axis=0) == pytest.approx(np.delete(contents, 5, axis=0))


def test_a_mirrored_picture_gets_the_mirrored_chances():
    """Even from random weights, since all eight mirror images are averaged."""
    torch.manual_seed(0)
    reader, image = CellReader().eval(), np.asarray(drawing())
    torch.nn.init.normal_(reader.close_up[-1].weight, std=3)
    for parameter in reader.writing.parameters():
        torch.nn.init.zeros_(parameter)  # it tells no digits apart, since a numbering has no mirror image
    here = inspect(reader, image, CROSSINGS).contents.reshape(3, 3, 5)
    there = inspect(reader, image.swapaxes(0, 1).copy(), CROSSINGS[[0, 3, 2, 1], ::-1]).contents.reshape(3, 3, 5)
    assert there == pytest.approx(here.swapaxes(0, 1), abs=1e-3) and there != pytest.approx(here, abs=1e-3)


def test_a_reader_that_was_trained_with_the_first_release_opens_and_reads_as_it_did(tmp_path):
    arrays, _ = read_arrays(SHIPPED / "cell_reader.safetensors", "CellReader")
    first = {name: value for name, value in arrays.items() if not name.startswith(("close_up", "writing"))}
    header = '{"format": 1, "kind": "CellReader"}'  # with no checksum
    save_file(first, tmp_path / "cell_reader.safetensors", {"tictac": header})
    (tmp_path / "finder.safetensors").write_bytes((SHIPPED / "finder.safetensors").read_bytes())
    assert PhotoReader.load(tmp_path).calibration is None

    reader, image = load_cell_reader(tmp_path / "cell_reader.safetensors"), np.asarray(drawing())
    view, close_ups = (torch.from_numpy(look(image, CROSSINGS))[None] for look in (view_of, close_ups_of))
    with torch.no_grad():
        maps = reader.context(reader.strokes(view.permute(0, 3, 1, 2).clamp(-4, 4)) + reader.place)
        expected = reader.cells(maps[:, :, 1:-1, 1:-1]).flatten(2).mT.softmax(2)
        torch.testing.assert_close(reader(view, close_ups).contents.softmax(2)[..., :3], expected)
