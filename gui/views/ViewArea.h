#pragma once

#include "gui/views/EventView.h"

class QSplitter;

namespace tracklens {

/// The four views, alone or together.
class ViewArea : public QWidget {
    Q_OBJECT

public:
    explicit ViewArea(SceneState& scene);
    ~ViewArea() override;

    EventView& view(ViewKind kind) const { return *m_views[static_cast<std::size_t>(kind)]; }
    FrameRenderer& renderer() { return m_renderer; }

    /// Bits of ViewKind; at least one view stays.
    unsigned shownViews() const { return m_shown; }
    void setShownViews(unsigned views);
    bool isUpToDate() const;

    /// In the order of allViews.
    using Cameras = std::array<Camera, allViews.size()>;
    Cameras cameras() const;
    void setCameras(const Cameras& cameras);

    struct Framing {
        unsigned views;
        Cameras cameras;
    };
    /// The user's own views and cameras: those shown, or while they are lent those that will come back.
    Framing ownFraming() const { return m_beforeLending.value_or(Framing{m_shown, cameras()}); }
    void setOwnFraming(const Framing& framing);
    /// What changes from the first lend() on is undone by takeBack().
    void lend() { m_beforeLending = ownFraming(); }
    void takeBack();

    void resetLayout();
    void resetCameras();
    void setCameraPreset(CameraPreset preset);
    void zoomToSelection();

signals:
    void shownViewsChanged();

private:
    SceneState& m_scene;
    std::array<EventView*, allViews.size()> m_views{};
    QSplitter* m_projections;
    QSplitter* m_spatial;
    QSplitter* m_all;
    unsigned m_shown = 0;
    unsigned m_shownBefore = spatialViews; ///< what a second double click brings back
    std::optional<Framing> m_beforeLending;
    std::shared_ptr<const Detector> m_detector;
    FrameRenderer m_renderer;
};

} // namespace tracklens
