"""Remakes the README's screenshot and animation from the real program. It needs Pillow, and no display."""

import os
import tempfile
from collections.abc import Callable
from pathlib import Path

from PIL import Image
from PySide6.QtGui import QImage

from engine.data.builtin import OPENING, builtin_dataset
from engine.training.session import Session
from mlpviz.application import application
from mlpviz.window.main_window import MainWindow

FOLDER = Path(__file__).parent.parent / "assets" / "pictures"


class Camera:
    def __init__(self) -> None:
        self.app, self.window = application(is_offscreen=True), MainWindow(Session(builtin_dataset(OPENING)))
        self.window.viewing.choose(theme="light", animated=False)
        self.window.resize(1280, 760)
        self.window.show()

    def after(self, command: Callable[[Session], object]) -> Image.Image:
        """The window once the command has been carried out. While playing, the run stands still for the picture."""
        snapshots = []

        def carry_out(session: Session) -> None:
            command(session)
            snapshots.append(session.snapshot())
            session.pause()

        self.window.controller.do(carry_out)
        while not self.window.controller.is_current:
            self.app.processEvents()
        self.window.controller.shown.emit(snapshots[0])
        self.window.panes.redraw()
        self.app.processEvents()
        image = self.window.grab().toImage().convertToFormat(QImage.Format.Format_RGB888)
        return Image.frombytes(
            "RGB", image.size().toTuple(), bytes(image.constBits()), "raw", "RGB", image.bytesPerLine()
        )


def train(epochs: int) -> Callable[[Session], None]:
    def command(session: Session) -> None:
        session.play()
        session.work(samples=epochs * session.run.rows)

    return command


def main() -> None:
    camera = Camera()
    frames = [(camera.after(Session.pause), 900)]
    while not camera.window.controller.snapshot.stop:
        frames.append((camera.after(train(1 if len(frames) < 6 else 10)), 130))
    frames.append((camera.after(Session.pause), 1800))
    frames += [(camera.after(lambda session: session.forward("layer")), 1000) for _ in range(11)]
    pictures, durations = zip(*frames, strict=True)
    sample = Image.new("RGB", (pictures[0].width, pictures[0].height * 3))
    for place, picture in enumerate((pictures[0], pictures[-9], pictures[-4])):
        sample.paste(picture, (0, place * picture.height))
    palette = sample.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=2)
    first, *rest = (picture.quantize(palette=palette, dither=Image.Dither.NONE) for picture in pictures)
    FOLDER.mkdir(exist_ok=True)
    first.save(FOLDER / "demo.gif", save_all=True, append_images=rest, duration=durations, loop=0)

    camera.window.resize(1440, 900)
    camera.after(lambda session: (session.keep_going(), session.work(), session.show_result()))
    camera.after(lambda session: [session.forward("layer") for _ in range(8)]).save(
        FOLDER / "window.png", optimize=True
    )
    camera.window.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["MLPVIZ_HOME"]:
        main()
