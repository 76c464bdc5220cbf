"""Views as PNG and SVG, fit for a slide; and a worked solution as PDF."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QBuffer, QCoreApplication, QEvent, QMarginsF, QPoint, QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QImage, QImageWriter, QPageSize, QPainter, QPalette, QPdfWriter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QAbstractButton, QComboBox, QWidget

from engine.errors import UserError
from engine.explain.writing import Block
from engine.files import write_atomically
from engine.progress import Progress
from engine.training.snapshot import Snapshot
from mlpviz.background import Background
from mlpviz.theme import DARK, LIGHT, apply_theme, sized, theme
from mlpviz.viewing import Choices, Viewing
from mlpviz.views.calculation.page import Page
from mlpviz.views.errors.chart import ErrorChart
from mlpviz.views.graph.card import GraphCard
from mlpviz.views.results.catalogue import make_view, suited_views
from mlpviz.views.view import View

# A PNG has three pixels to each of these, so that text of the window's size is large on a slide.
SLIDE, SQUARE, PNG_SCALE, MARGIN = QSize(800, 450), QSize(560, 450), 3, 12
OWN_VIEWS: dict[str, Callable[[Viewing], View]] = {"network": GraphCard, "errors": ErrorChart}


def export_view(snapshot: Snapshot, view: str, path: Path, dark: bool = False) -> None:
    """Without a window, and so without a display."""
    from mlpviz.application import application

    if view not in (names := [*OWN_VIEWS, *suited_views(snapshot)]):
        raise UserError(f"For this project the view should be one of {', '.join(names)}, not {view!r}.")
    application(is_offscreen=True)
    before = theme()
    apply_theme(DARK if dark else LIGHT)
    try:
        write_picture(draw_view(view, None, snapshot, Choices(), path), path)
    finally:
        apply_theme(before)


def draw_view(name: str, shown: QWidget | None, snapshot: Snapshot, choices: Choices, path: Path) -> QImage | bytes:
    """A result view that is on show is drawn with the user's choices in it. Any other view is made afresh."""
    if shown and name not in OWN_VIEWS:
        place = shown.geometry()
        try:
            content = _drawn(shown, SQUARE, path)
        finally:
            shown.setGeometry(place)
    else:
        viewing = Viewing(replace(choices, animated=False))
        view = OWN_VIEWS[name](viewing) if name in OWN_VIEWS else make_view(name)
        size = SLIDE if name in OWN_VIEWS else SQUARE
        view.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        view.resize(size)
        view.show()
        view.show_snapshot(replace(snapshot, playing=False))
        if isinstance(view, GraphCard):
            view.as_picture()
        content = _drawn(view, size, path)
        viewing.setParent(view)
        view.deleteLater()
    return content


def write_picture(picture: QImage | bytes, path: Path) -> None:
    """Packing a PNG is the slow part of an export, and this may be called on any thread."""
    if path.suffix.lower() not in (".png", ".svg"):
        raise UserError(f"A picture's name should end in .png or .svg, but “{path.name}” does not.")
    if isinstance(picture, QImage):
        QImageWriter(buffer := QBuffer(), b"png").write(picture)
        picture = bytes(buffer.data().data())
    with write_atomically(path) as file:
        file.write(picture)


def write_pdf(blocks: Sequence[Block], path: Path, progress: Progress) -> None:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF(50, 50, 50, 50), writer.pageLayout().Unit.Point)
    writer.setResolution(110)
    writer.setCreator("mlpviz")
    with QPainter(writer) as painter:
        top = 0.0
        pages: list[Page] = []
        for block in blocks:
            progress(len(pages) / len(blocks) / 2)
            pages.append(Page([block], writer.width(), sized(QFont("Inter"), 13), LIGHT))
        for done, page in enumerate(pages):
            progress(0.5 + done / len(blocks) / 2)
            is_lead_in = page.rows[0].paragraph is not None
            top += 12 if is_lead_in and top else 4
            # A heading needs something under it, and an equation stays whole if it can.
            together = pages[done : done + 1 + 2 * is_lead_in]
            if top + sum(min(each.height, 200) + 12 for each in together) > writer.height():
                writer.newPage()
                top = 0
            for row in page.rows:
                if top + row.height > writer.height():
                    writer.newPage()
                    top = 0
                row.top = top
                page.paint(painter, [row])
                top += row.height
    with write_atomically(path) as file:
        file.write(buffer.data().data())


def _drawn(view: QWidget, size: QSize, path: Path) -> QImage | bytes:
    controls = [
        child
        for child in view.findChildren(QWidget)
        if (isinstance(child, QAbstractButton | QComboBox) or child.property("control")) and not child.isHidden()
    ]
    try:
        for control in controls:
            control.hide()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        view.resize(size)
        for work in view.findChildren(Background):
            work.wait()
        if layout := view.layout():
            layout.activate()
        return _svg(view) if path.suffix.lower() == ".svg" else _png(view)
    finally:
        for control in controls:
            control.show()


def _paper(view: QWidget) -> QRect:
    return QRect(QPoint(-MARGIN, -MARGIN), view.size() + QSize(2 * MARGIN, 2 * MARGIN))


def _paint(view: QWidget, painter: QPainter) -> None:
    painter.fillRect(_paper(view), QColor(view.palette().color(QPalette.ColorRole.Base)))
    view.render(painter, QPoint(), renderFlags=QWidget.RenderFlag.DrawChildren)


def _png(view: QWidget) -> QImage:
    image = QImage(_paper(view).size() * PNG_SCALE, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(PNG_SCALE)
    with QPainter(image) as painter:
        painter.translate(MARGIN, MARGIN)
        _paint(view, painter)
    return image


def _svg(view: QWidget) -> bytes:
    # Only SVG 1.1 has clipping, and Qt misplaces that for child widgets. The views made of several need none.
    version = QSvgGenerator.SvgVersion
    drawing = QSvgGenerator(version.SvgTiny12 if isinstance(view, GraphCard | ErrorChart) else version.Svg11)
    buffer = QBuffer()
    drawing.setOutputDevice(buffer)
    drawing.setSize(_paper(view).size())
    drawing.setViewBox(_paper(view))
    drawing.setTitle("mlpviz")
    drawing.setDescription("")
    with QPainter(drawing) as painter:
        _paint(view, painter)
    # Inter is seldom installed, and a viewer's own fallback has serifs.
    return bytes(buffer.data().data()).replace(b'font-family="Inter"', b'font-family="Inter, Arial, sans-serif"')
