#pragma once

#include "gui/model/SceneState.h"
#include "render/Camera.h"

namespace tracklens::gui {

/// Display gives the room to the views. Analysis gives it to the tabs, with one small view.
enum class WorkspaceKind : std::uint8_t { Display, Analysis };

/// Which views are shown, and what they look at.
struct Framing {
    unsigned views = everyView; ///< bits of ViewKind; these and tabsShown are those of Display
    std::array<Camera, allViews.size()> cameras = {};
    bool tabsShown = false;
    WorkspaceKind workspace = WorkspaceKind::Display;
    ViewKind smallView = ViewKind::Space;
};

enum class FitPage : std::uint8_t { Riemann, Line, BrokenLine };

/// The framing of the views. Their cameras go home when the snapshot is of another detector.
class ViewState : public QObject {
    Q_OBJECT

public:
    explicit ViewState(SceneState& scene) : m_scene(scene) {}

    WorkspaceKind workspace() const { return m_framing.workspace; }
    void setWorkspace(WorkspaceKind workspace);
    unsigned shownViews() const { return isAnalysing() ? bit(m_framing.smallView) : m_framing.views; }
    /// At least one view stays. In Analysis, the first that is new takes the place of the small one.
    void setShownViews(unsigned views);
    bool areTabsShown() const { return isAnalysing() || m_framing.tabsShown; }
    /// Hiding them leads to Display.
    void setTabsShown(bool shown);
    FitPage fitPage() const { return m_fitPage; }
    void setFitPage(FitPage page);

    const Camera& camera(ViewKind view) { return framing().cameras[static_cast<std::size_t>(view)]; }
    void setCamera(ViewKind view, const Camera& camera);
    void resetCameras();
    /// They go home with the next snapshot, whatever its detector.
    void forgetCameras() { m_detector.reset(); }
    void setCameraPreset(CameraPreset preset);

    const Framing& framing();
    /// The user's own: what is shown, or while it is lent what will come back. It is for the current event.
    Framing ownFraming() { return m_own.value_or(framing()); }
    void setOwnFraming(const Framing& own);
    /// What changes from the first lend() on is undone by takeBack(), except that tabs which were opened stay.
    void lend();
    void takeBack();

signals:
    void layoutChanged(); ///< the workspace, the views that are shown, the tabs, or the page of the fits
    void cameraChanged(ViewKind view);

private:
    bool isAnalysing() const { return m_framing.workspace == WorkspaceKind::Analysis; }
    void show(const Framing& framing);
    Camera home(ViewKind view, CameraPreset preset = CameraPreset::Overview);

    SceneState& m_scene;
    Framing m_framing;
    std::optional<Framing> m_own;
    FitPage m_fitPage = FitPage::Riemann;
    std::shared_ptr<const Detector> m_detector; ///< that the cameras are for
};

} // namespace tracklens::gui
