#pragma once

#include "gui/shell/Shell.h"

namespace tracklens::gui {

class MaskPanel;

/// The Debug menu: masks, saving a selection as a small event, and comparing the back ends.
class Debugging : public QObject {
public:
    Debugging(Model& model, Shell& shell);

    /// Against one CPU thread, on the event and cuts that are shown. A dialog tells the outcome.
    void compareBackends(BackendChoice tested);

private:
    void addMaskActions();
    void addComparison();
    void chooseReproducer();
    /// Empty if CUDA can be used.
    const QString& whyNoGpu();

    Model& m_model;
    Shell& m_shell;
    MaskPanel* m_masks;
    QMenu* m_menu;
    std::optional<QString> m_whyNoGpu;
    Job m_saving{m_model.state.tasks(), Need::Nothing};
    Job m_comparing{m_model.state.tasks(), Need::Nothing};
};

} // namespace tracklens::gui
