#include "gui/features/tuning/CmsswMenu.h"
#include "gui/features/tuning/ScanPanel.h"
#include "gui/features/tuning/TrainingPanel.h"
#include "gui/features/tuning/TunerPanel.h"

namespace tracklens::gui {

void addTuning(Model& model, Shell& shell) {
    shell.panels().addTab(new ScanPanel(model, shell), "Scan", true);
    shell.panels().addTab(new TunerPanel(model, shell), "Tuner", true);
    shell.panels().addTab(new TrainingPanel(model, shell), "Selector");
    addCmsswMenu(model, shell);
}

} // namespace tracklens::gui
