"""Draw the test positions afresh, if `test_images` asks for other images than those of training."""

from stages import files, params
from stages.support.test_part import read_test_part, training_images
from tictac.dataset.redraw import RedrawSettings, redraw

if __name__ == "__main__":
    test, wanted = read_test_part(), params.read("test_images", RedrawSettings)
    (redraw(test, training_images(), wanted) if wanted.changes() else test).save(files.TEST_IMAGES)
