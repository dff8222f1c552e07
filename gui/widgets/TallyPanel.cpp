#include "gui/widgets/TallyPanel.h"

#include "gui/widgets/ScopeBox.h"

namespace tracklens::gui {

TallyPanel::TallyPanel(const QString& name, Model& model) : m_model(model), m_scope(makeScopeBox(name, model)) {
    setObjectName(name);
    connect(&model.tables, &TableState::changed, this, &TallyPanel::refreshSoon);
}

void TallyPanel::refreshSoon() {
    constexpr int headStart = 40; // ms, for the picture of a new result
    if (isVisible() && !m_delay.isActive())
        m_delay.start(tables().coversAll() ? 0 : headStart);
}

void TallyPanel::showEvent(QShowEvent*) {
    refresh();
}

} // namespace tracklens::gui
