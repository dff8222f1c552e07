#pragma once

#include "gui/model/ViewState.h"
#include "gui/widgets/Annotations.h"
#include "render/Picking.h"

#include <QWidget>

namespace tracklens::gui {

/// One view of the scene. It shows the latest finished frame, and draws the selection and the annotations over it.
class EventView : public QWidget {
    Q_OBJECT

public:
    EventView(ViewKind kind, SceneState& scene, ViewState& views, FrameRenderer& renderer);

    ViewKind kind() const { return m_kind; }
    const Camera& camera() const { return m_views.camera(m_kind); }
    void setCamera(const Camera& camera) { m_views.setCamera(m_kind, camera); }
    void zoomToSelection();
    /// Whether this view carries the legend and the notes. A small one has no room for the legend.
    void setLeading(bool leading, bool isSmall);

    /// What is on the screen.
    const Frame& frame() const { return m_frame; }
    const AnnotationLayout& annotations() const { return m_annotations; }
    /// Whether that shows the current scene, camera and size.
    bool isUpToDate() const { return !m_stale && !m_drawing; }
    /// A request for the current scene and camera at another size.
    Frame frameRequest(QSizeF size, double pixelRatio) const;
    /// Replaces the frame with a smooth one before it returns.
    void finishNow();

    /// In the current snapshot.
    ObjectRef objectAt(QPointF position) const;

signals:
    void doubleClicked();
    /// What was under the pointer is selected by then.
    void menuWanted(const QPoint& onScreen);
    /// After each paint.
    void painted();

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    Viewport viewport() const;
    void invalidate();
    void draw(bool smooth);
    void showFrame(Frame frame);
    void recompose();
    void compose();
    void paintHover(QPainter& painter);

    ViewKind m_kind;
    SceneState& m_scene;
    ViewState& m_views;
    FrameRenderer& m_renderer;
    bool m_leading = false;
    bool m_isSmall = false;
    Frame m_frame;
    mutable std::optional<PickIndex> m_pickIndex; ///< of the frame; made when the pointer first asks
    QImage m_composed;                            ///< the frame with all that is drawn over it, except the hover
    AnnotationLayout m_annotations;
    bool m_stale = true;
    bool m_drawing = false;
    bool m_smoothing = false;
    int m_version = 0; ///< counts the changes that make a frame stale
    QTimer m_idle;
    std::optional<QPointF> m_pointer;
    QPointF m_pressed;
    bool m_dragged = false;
};

} // namespace tracklens::gui
