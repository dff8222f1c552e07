#pragma once

#include "engine/reco/Pipeline.h"
#include "gui/analysis/Job.h"

#include <QObject>

#include <optional>

class QMenu;

namespace tracklens {

class MainWindow;
class MaskPanel;

/// Adds the Debug menu to a window: masks, saving a selection as a small event, and comparing the back ends.
class Debugging : public QObject {
public:
    explicit Debugging(MainWindow& window);

    /// Against one CPU thread, on the event and cuts that are shown. A dialog tells the outcome.
    void compareBackends(BackendChoice tested);

private:
    void addMaskActions();
    void addComparison();
    void chooseReproducer();
    /// Empty if CUDA can be used.
    const QString& whyNoGpu();

    MainWindow& m_window;
    MaskPanel* m_masks;
    QMenu* m_menu;
    std::optional<QString> m_whyNoGpu;
    Job m_saving{Job::Pace::Prompt};
    Job m_comparing{Job::Pace::Prompt};
};

} // namespace tracklens
