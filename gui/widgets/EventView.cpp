#include "gui/widgets/EventView.h"

#include "gui/model/ObjectNames.h"
#include "gui/model/Text.h"
#include "gui/widgets/Theme.h"

#include <QApplication>
#include <QMouseEvent>
#include <QPainter>

namespace tracklens::gui {

EventView::EventView(ViewKind kind, SceneState& scene, ViewState& views, FrameRenderer& renderer)
    : m_kind(kind), m_scene(scene), m_views(views), m_renderer(renderer) {
    setObjectName("view " + toQString(viewNames[static_cast<std::size_t>(kind)]));
    setAccessibleName(viewTitle(kind) + " view");
    setAttribute(Qt::WA_OpaquePaintEvent);
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setMinimumSize(120, 80);
    connect(&scene, &SceneState::sceneChanged, this, &EventView::invalidate);
    connect(&views, &ViewState::cameraChanged, this, [this](ViewKind of) { of == m_kind ? invalidate() : void(); });
    connect(&scene, &SceneState::highlightChanged, this, [this] {
        // A frame that is on its way is painted with the new highlight anyway.
        if (m_drawing && m_frame.snapshot.result != m_scene.drawn().result)
            return;
        recompose();
    });
    connect(&scene, &SceneState::hoveredChanged, this, [this] { update(); });

    // Without a graphics card, frames are rough while things move and are smoothed once they rest.
    m_idle.setSingleShot(true);
    m_idle.setInterval(350);
    connect(&m_idle, &QTimer::timeout, this, [this] {
        if (QGuiApplication::mouseButtons() != Qt::NoButton || m_scene.state().isBusy() || m_smoothing)
            m_idle.start();
        else if (isUpToDate() && isVisible())
            draw(true);
    });
}

Viewport EventView::viewport() const {
    return {m_kind, camera(), static_cast<double>(width()), static_cast<double>(height())};
}

void EventView::zoomToSelection() {
    std::vector<Vector3> points;
    for (const auto& collection : frameRequest(size(), 1).projection.apply(m_scene.highlight()).collections)
        points.insert(points.end(), collection->corners.begin(), collection->corners.end());
    setCamera(viewport().framing(points));
}

void EventView::setLeading(bool leading, bool isSmall) {
    m_leading = leading;
    m_isSmall = isSmall;
    recompose();
}

Frame EventView::frameRequest(QSizeF size, double pixelRatio) const {
    Frame request{m_scene.drawn(),
                  m_scene.scene(),
                  {m_kind, m_scene.options().fisheye, m_scene.extent()},
                  camera(),
                  size,
                  {m_scene.palette().background, pixelRatio}};
    constexpr double roomyRadius = 300; // pixels
    const auto& event = request.snapshot.event;
    const double radius = request.viewport().pixelsPerUnit() * request.viewport().stretch() *
                          (event ? extentOfLayers(*event->detector).radius : 1);
    request.options.lineWidthScale = static_cast<float>(std::clamp(std::pow(radius / roomyRadius, 0.7), 0.3, 1.0));
    return request;
}

void EventView::invalidate() {
    m_stale = true;
    ++m_version;
    if (!m_drawing && isVisible())
        draw(false);
}

void EventView::draw(bool smooth) {
    Frame request = frameRequest(size(), devicePixelRatioF());
    request.options.smooth = smooth;
    m_stale = false;
    if (!request.snapshot.event) {
        showFrame(std::move(request));
        return;
    }
    (smooth ? m_smoothing : m_drawing) = true;
    m_renderer.draw(std::move(request), [this, smooth, version = m_version](Frame frame) {
        (smooth ? m_smoothing : m_drawing) = false;
        const bool gaveWay = frame.image.isNull() && frame.error.isEmpty();
        if (gaveWay)
            m_idle.start();
        else if (!smooth || version == m_version)
            showFrame(std::move(frame));
        if (m_stale && !m_drawing && isVisible())
            draw(false);
    });
}

void EventView::finishNow() {
    Frame request = frameRequest(size(), devicePixelRatioF());
    request.options.smooth = true;
    showFrame(m_renderer.drawAndWait(std::move(request)));
}

void EventView::showFrame(Frame frame) {
    m_frame = std::move(frame);
    m_pickIndex.reset();
    if (m_frame.options.smooth || m_frame.image.isNull())
        m_idle.stop();
    else
        m_idle.start();
    recompose();
}

void EventView::recompose() {
    m_composed = {};
    update();
}

void EventView::compose() {
    m_composed = m_frame.image;
    QPainter painter(&m_composed);
    painter.setFont(font());
    const SceneOptions& options = m_scene.options();
    const Scene highlight = m_frame.snapshot.event == m_scene.state().snapshot().event ? m_scene.highlight() : Scene();
    paintHighlight(painter, m_frame, highlight, !options.isolate);
    m_annotations = paintAnnotations(painter, m_frame, m_scene.palette(),
                                     {options.axes, options.legend && !m_isSmall, m_leading}, highlight);
}

void EventView::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    if (m_frame.image.isNull() || m_frame.size != size())
        painter.fillRect(rect(), toQColor(m_scene.palette().background));
    if (!m_frame.image.isNull()) {
        if (m_composed.isNull())
            compose();
        painter.drawImage(QPointF(), m_composed);
        paintHover(painter);
    } else if (m_leading) {
        const bool empty = m_scene.state().activity() == Activity::Empty;
        painter.setPen(toQColor(m_frame.error.isEmpty() ? m_scene.palette().faint : m_scene.palette().text));
        painter.drawText(rect().adjusted(20, 0, -20, 0), Qt::AlignCenter | Qt::TextWordWrap,
                         empty ? "Open an event with Ctrl+O, or drop a file or folder here." : m_frame.error);
    }
    painter.end();
    emit painted();
}

void EventView::paintHover(QPainter& painter) {
    const ObjectRef hovered = m_scene.hovered();
    if (!hovered)
        return;
    const Snapshot& snapshot = m_scene.state().snapshot();
    paintHighlight(painter, m_frame, highlightScene(snapshot, {hovered}, m_scene.palette()), false);
    if (!m_pointer)
        return;
    const QString text = summaryOf(snapshot, hovered);
    QRectF box = painter.boundingRect(rect().adjusted(8, 0, -8, 0), Qt::TextWordWrap, text).adjusted(-6, -3, 6, 3);
    const double below = m_pointer->y() + 18;
    box.moveTopLeft({std::max(0.0, std::min(m_pointer->x() + 12, width() - box.width() - 1)),
                     below + box.height() < height() ? below : m_pointer->y() - box.height() - 8});
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Theme::current().border);
    painter.setBrush(Theme::current().raised);
    painter.drawRoundedRect(box, 4, 4);
    painter.setPen(Theme::current().text);
    painter.drawText(box, Qt::AlignCenter | Qt::TextWordWrap, text);
}

ObjectRef EventView::objectAt(QPointF position) const {
    const Snapshot& current = m_scene.state().snapshot();
    if (m_frame.image.isNull() || m_frame.snapshot.event != current.event)
        return {};
    if (m_scene.options().automaton) { // it shows what the scene may leave out
        const PickIndex around(m_frame.projection.apply(m_scene.highlight()), m_frame.viewport());
        if (const ObjectRef object = around.objectAt({position.x(), position.y()}))
            return object;
    }
    if (!m_pickIndex)
        m_pickIndex.emplace(m_frame.scene, m_frame.viewport());
    const ObjectRef object = m_pickIndex->objectAt({position.x(), position.y()});
    if (!object || m_frame.snapshot.result == current.result)
        return object;
    const Selection found = follow(current, {anchorOf(m_frame.snapshot, object)});
    return found.objects.size() == 1 ? found.objects.front() : ObjectRef();
}

bool EventView::event(QEvent* event) {
    if (event->type() == QEvent::Resize || event->type() == QEvent::Show ||
        event->type() == QEvent::DevicePixelRatioChange) {
        invalidate();
    } else if (event->type() == QEvent::Leave) {
        m_pointer.reset();
        m_scene.setHovered({});
    }
    return QWidget::event(event);
}

void EventView::mousePressEvent(QMouseEvent* event) {
    m_pressed = event->position();
    m_dragged = false;
}

void EventView::mouseMoveEvent(QMouseEvent* event) {
    m_pointer = event->position();
    if (event->buttons() == Qt::NoButton) {
        const bool isOnLink =
            m_annotations.showAll.contains(event->position()) || m_annotations.stretch.contains(event->position());
        setCursor(isOnLink ? Qt::PointingHandCursor : Qt::ArrowCursor);
        m_scene.setHovered(isOnLink ? ObjectRef() : objectAt(event->position()));
        if (m_scene.hovered())
            update();
        return;
    }
    const QPointF moved = event->position() - m_pressed;
    if (!m_dragged && moved.manhattanLength() < 4)
        return;
    m_dragged = true;
    m_pressed = event->position();
    m_scene.setHovered({});
    const bool orbits =
        m_kind == ViewKind::Space && event->buttons() == Qt::LeftButton && !(event->modifiers() & Qt::ShiftModifier);
    setCamera(orbits ? viewport().orbited({moved.x(), moved.y()}) : viewport().panned({moved.x(), moved.y()}));
}

void EventView::mouseReleaseEvent(QMouseEvent* event) {
    if (m_dragged)
        return;
    SelectionState& selection = m_scene.state().selection();
    const ObjectRef object = objectAt(event->position());
    if (event->button() == Qt::RightButton) {
        // A module lies behind nearly every point, and would always take the selection's place.
        const bool isBackdrop = object.kind == ObjectKind::Module && !selection.objects().empty();
        if (object && !isBackdrop && std::ranges::count(selection.objects(), object) == 0)
            selection.set({object});
        emit menuWanted(event->globalPosition().toPoint());
    } else if (event->button() != Qt::LeftButton) {
        return;
    } else if (m_annotations.showAll.contains(event->position())) {
        m_scene.setOptions(showingAll(m_scene.options()));
    } else if (m_annotations.stretch.contains(event->position())) {
        Camera other = camera();
        other.stretched = !other.stretched;
        setCamera(other);
    } else if (!(event->modifiers() & Qt::ControlModifier)) {
        selection.set(object ? std::vector{object} : std::vector<ObjectRef>());
    } else if (object) {
        selection.toggle(object);
    }
}

void EventView::mouseDoubleClickEvent(QMouseEvent* event) {
    m_dragged = true; // the release is no click
    m_pressed = event->position();
    if (event->button() == Qt::LeftButton && !(event->modifiers() & Qt::ControlModifier))
        emit doubleClicked();
}

void EventView::wheelEvent(QWheelEvent* event) {
    const QPointF at = event->position();
    m_scene.setHovered({});
    setCamera(viewport().zoomed(std::pow(1.25, event->angleDelta().y() / 120.0), {at.x(), at.y()}));
}

void EventView::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    const ScreenPoint step{key == Qt::Key_Left    ? -20.0
                           : key == Qt::Key_Right ? 20.0
                                                  : 0.0,
                           key == Qt::Key_Up     ? -20.0
                           : key == Qt::Key_Down ? 20.0
                                                 : 0.0};
    if (key == Qt::Key_Plus || key == Qt::Key_Equal || key == Qt::Key_Minus)
        setCamera(viewport().zoomed(key == Qt::Key_Minus ? 0.8 : 1.25, {width() / 2.0, height() / 2.0}));
    else if (key == Qt::Key_Menu)
        emit menuWanted(mapToGlobal(rect().center()));
    else if (step.x == 0 && step.y == 0)
        QWidget::keyPressEvent(event);
    else if (m_kind == ViewKind::Space && !(event->modifiers() & Qt::ShiftModifier))
        setCamera(viewport().orbited(step));
    else
        setCamera(viewport().panned(step));
}

} // namespace tracklens::gui
