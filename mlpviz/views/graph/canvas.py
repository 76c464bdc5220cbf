"""The graph as a picture: it lays a snapshot out and paints it. NetworkGraph adds the mouse and the keys."""

from collections.abc import Sequence
from dataclasses import replace
from time import perf_counter

from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, Qt, QVariantAnimation, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPixmap, QResizeEvent

from engine.arrays import Floats
from engine.explain.parts import Unit, Weight
from engine.insight.unit_pictures import unit_pictures
from engine.training.snapshot import Snapshot
from engine.training.steps import Stage
from mlpviz.theme import sized, text_scale, theme
from mlpviz.viewing import Viewing
from mlpviz.views.graph.edges import Edges
from mlpviz.views.graph.headers import Headers, layer_title
from mlpviz.views.graph.layout import HEADER, Camera, Layout
from mlpviz.views.graph.readout import paint_readout
from mlpviz.views.graph.scene import Scene, build_scene, next_scale
from mlpviz.views.graph.units import UnitPainter, paint_pill, pill_box, short
from mlpviz.views.view import View
from mlpviz.widgets import one_line

MOST_CAPTIONS = 7
# Where the arrows come to rest along their edges.
ARROWS_AT = 0.68
# While training runs, the edges are painted at every frame in which they change, under a kept picture of the units.
SECONDS_BETWEEN_UNIT_PICTURES = 0.07
SMOOTH = QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform


def _is_same_training(before: Snapshot, now: Snapshot) -> bool:
    is_running = before.playing and now.playing and not (before.step or now.step)
    return is_running and before.run_key == now.run_key and before is not now


class GraphCanvas(View):
    # The scale, or what is left out, may have changed.
    redrawn = Signal()

    def __init__(self, viewing: Viewing) -> None:
        super().__init__()
        self.viewing, self.headers = viewing, Headers(self)
        self.scene: Scene | None = None
        self.scale, self.camera = 0.0, Camera()
        self.pointer: QPointF | None = None
        self._troubled: Sequence[Unit] = ()
        self._follows_paths = False
        self._layout_key: object = None
        self._scale_of: object = None
        self._units_picture: QPixmap | None = None
        self._units_due = 0.0
        # 0 is one pixel of the device, which is quick on a screen but lost in a fine picture.
        self.thinnest_edge = 0.0
        self._pictures: Sequence[Floats | None] = ()
        self.motion = QVariantAnimation(self, startValue=0.05, endValue=ARROWS_AT, duration=650)
        self.motion.valueChanged.connect(self.update)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(320, 200)
        viewing.changed.connect(self.redraw)
        viewing.pointed.connect(self.update)

    def draw(self, snapshot: Snapshot, previous: Snapshot | None) -> None:
        before, step = self.scene, snapshot.step
        self.scene = scene = build_scene(snapshot, self.viewing, self._follows_paths)
        if before and before.snapshot.network.sizes != snapshot.network.sizes:
            self.camera = Camera()
        scale_of = (snapshot.run_key, self.viewing.choices.colouring)
        least = 0.125 if self.viewing.choices.colouring in ("weight", "signal") else 1e-9
        self.scale = next_scale(self.scale if scale_of == self._scale_of else 0, scene.values, least)
        self._scale_of = scale_of
        self._arrange()
        if scene.focus and (not before or before.focus != scene.focus):
            self.camera = self.layout_.showing(Unit(scene.focus.layer, scene.focus.unit))
            self._arrange()
        have_edges_changed = self.edges.choose(scene.values, self.scale, scene.lit)
        is_steady = previous is not None and _is_same_training(previous, snapshot) and not self.pointer
        if is_steady and self._units_picture and perf_counter() < self._units_due:
            if have_edges_changed:
                self.update(self._between_names())
                self.redrawn.emit()
            return
        has_room = any(column.is_units and column.size >= 11 for column in self.layout_.columns)
        self._pictures = unit_pictures(snapshot.data, snapshot.network) if has_room else [None] * len(scene.values) * 2
        self._units_picture = self._picture_of_units(scene) if is_steady else None
        if not before or before.step is not step:
            self.motion.stop()
            if step and step.stage in (Stage.FORWARD, Stage.BACKWARD) and self.viewing.choices.animated:
                self.motion.start()
        self.update(self._between_names() if is_steady else self.rect())
        self.redrawn.emit()

    def look_through(self, camera: Camera) -> None:
        self.camera = camera
        if self.snapshot:
            self.draw(self.snapshot, self.snapshot)

    def follow_paths(self, follows: bool) -> None:
        """Whether a selected weight lights its paths to the outputs."""
        self._follows_paths = follows
        self.look_through(self.camera)

    def mark_trouble(self, units: Sequence[Unit]) -> None:
        if units != self._troubled:
            self._troubled = units
            self.update()

    def left_out(self) -> str:
        """What the picture does not show, in words."""
        if not self.scene:
            return ""
        total, layout = len(self.scene.snapshot.network.flat), self.layout_
        if any(not column.is_units for column in layout.columns):
            edges = f"The strongest {self.edges.count:,} of {total:,} edges. " if self.edges.count < total else ""
            return edges + "Zoom in for single units." * (not self.headers.is_hidden)
        if self.edges.count < total:
            return f"Showing {self.edges.count:,} of {total:,} edges."
        return "Drag to see the rest." if layout.overflow > 1 else ""

    def layout_for(self, camera: Camera) -> Layout:
        assert self.scene
        snapshot = self.scene.snapshot
        sizes, image = snapshot.network.sizes, snapshot.data.table.image
        ends = (0, len(sizes) - 1) if snapshot.dataset.task == "compression" else (0,)
        images = {layer: image for layer in ends if image and image.height * image.width == sizes[layer]}
        return Layout(sizes, QRectF(self.rect()), self._margins, images, camera, text_scale(self))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.look_through(self.camera)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self.redraw()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme().card))
            if not (scene := self.scene):
                return
            painter.setRenderHints(SMOOTH)
            layout, pointed = self.layout_, self.viewing.pointed_at
            pointed = pointed if pointed and pointed.exists_in(layout.sizes) else None
            has_names = not self._between_names().contains(event.rect())
            if has_names:
                self._paint_titles(painter, scene)
            if self.camera.zoom > 1:
                painter.setClipRect(layout.area.adjusted(0, HEADER * layout.scale - 2, 0, 0))
            self._paint_edges(painter, scene, pointed if isinstance(pointed, Weight) else None)
            units = UnitPainter(painter, layout, scene, self.font())
            if self._units_picture and not pointed:
                painter.drawPixmap(0, 0, self._units_picture)
            else:
                units.paint(self._pictures, pointed, self._troubled)
            if has_names:
                units.paint_names(self._margins)
            self._paint_captions(painter, scene, units.taken)
            painter.setClipping(False)
            if pointed and self.pointer:
                painter.setFont(self.font())
                paint_readout(painter, scene, pointed, self.viewing.choices, self.pointer, layout.area)

    def _between_names(self) -> QRect:
        """The part that training changes."""
        first, last = self.layout_.columns[0].box, self.layout_.columns[-1].box
        top = round(HEADER * self.layout_.scale) - 2
        return QRect(round(first.left()) - 3, top, round(last.right() - first.left()) + 7, self.height() - top)

    def _picture_of_units(self, scene: Scene) -> QPixmap:
        self._units_due = perf_counter() + SECONDS_BETWEEN_UNIT_PICTURES
        picture = QPixmap(self.size() * self.devicePixelRatioF())
        picture.setDevicePixelRatio(self.devicePixelRatioF())
        picture.fill(Qt.GlobalColor.transparent)
        with QPainter(picture) as painter:
            painter.setRenderHints(SMOOTH)
            UnitPainter(painter, self.layout_, scene, self.font()).paint(self._pictures, None, self._troubled)
        return picture

    def _arrange(self) -> None:
        assert self.scene
        snapshot = self.scene.snapshot
        key = (snapshot.data, snapshot.network.sizes, self.size(), self.camera, text_scale(self))
        if key != self._layout_key:
            encoder, metrics, scale = snapshot.data.encoder, self.fontMetrics(), text_scale(self)
            left, right = (
                max(
                    least * scale,
                    min(self.width() * 0.2, 16 + max(metrics.horizontalAdvance(one_line(n)) for n in names[:200])),
                )
                for names, least in ((encoder.input_names, 40), (encoder.output_names, 84))
            )
            self._margins, self._layout_key = (left, right), key
            self.layout_ = self.layout_for(self.camera)
            if self.camera.zoom > self.layout_.most_zoom:
                self.camera = replace(self.camera, zoom=self.layout_.most_zoom)
            self.edges = Edges(self.layout_)
            self.headers.place(snapshot, self.layout_)

    def _paint_titles(self, painter: QPainter, scene: Scene) -> None:
        layout = self.layout_
        painter.setFont(sized(self.font(), 13 * layout.scale, is_bold=True))
        painter.setPen(QColor(theme().muted))
        for layer, column in enumerate(layout.columns):
            if not self.headers.has_button(layer):
                title = layer_title(scene.snapshot, layer, layout.gap < 135 * layout.scale)
                painter.drawText(QRectF(column.x - 80, 3, 160, 20 * layout.scale), Qt.AlignmentFlag.AlignCenter, title)

    def _paint_edges(self, painter: QPainter, scene: Scene, pointed: Weight | None) -> None:
        colours = theme()
        phase = QColor(colours.backward if scene.is_backward else colours.forward)
        # A halo under the edge marks it without hiding its colour.
        for part in {scene.focus, scene.selected, pointed}:
            if isinstance(part, Weight):
                halo = QColor(colours.text if part == pointed else colours.backward)
                halo.setAlphaF(0.3)
                self.edges.paint_one(painter, part, halo, 9)
        self.edges.paint(painter, self.thinnest_edge)
        if pointed:
            self.edges.paint_one(painter, pointed, QColor(colours.text), 1.5)
        if scene.step and scene.step.stage in (Stage.FORWARD, Stage.BACKWARD) and not isinstance(scene.focus, Weight):
            is_moving = self.motion.state() == QVariantAnimation.State.Running
            self.edges.paint_arrows(
                painter, self.motion.currentValue() if is_moving else ARROWS_AT, scene.is_backward, phase
            )

    def _paint_captions(self, painter: QPainter, scene: Scene, taken: list[QRectF]) -> None:
        """Values on the edges, each only where it covers no other number."""
        painter.setFont(sized(self.font(), 11 * self.layout_.scale, is_bold=True))
        colour = theme().forward if scene.step and not scene.is_backward else theme().backward
        usual = 0.6 if scene.is_backward and isinstance(scene.focus, Unit) else 0.4
        for weight in sorted(scene.captions, key=lambda each: -abs(scene.captions[each]))[:MOST_CAPTIONS]:
            columns = self.layout_.columns[weight.layer - 1 : weight.layer + 1]
            if len(scene.captions) > 1 and not all(column.is_units for column in columns):
                continue
            text = short(scene.captions[weight], 4 if isinstance(scene.focus, Weight) else 2)
            for along in (usual, 0.5, 1 - usual):
                place = self.edges.point_on(weight, along)
                if not any(map(pill_box(painter, place, text, True).intersects, taken)):
                    taken.append(paint_pill(painter, place, text, theme().text, colour))
                    break
