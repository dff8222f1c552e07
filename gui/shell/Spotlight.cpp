#include "gui/shell/Spotlight.h"

#include <QVBoxLayout>

namespace tracklens::gui {

Spotlight::Spotlight() {
    setObjectName("spotlight");
    setProperty("role", "spotlight");
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(14, 6, 14, 2);
    column->addWidget(m_standIn, 0, Qt::AlignVCenter);
    hide();
}

void Spotlight::choose(const QString& id) {
    m_chosen = id;
    refresh();
}

void Spotlight::setOn(bool on) {
    m_isOn = on;
    refresh();
}

void Spotlight::refresh() {
    QWidget* wanted = m_isOn && m_controls.contains(m_chosen) ? m_controls.at(m_chosen) : nullptr;
    if (wanted == m_shown)
        return;
    // The control and the stand-in change places.
    const auto exchange = [this](QWidget* inPanel, QWidget* here) {
        layout()->removeWidget(here);
        delete inPanel->parentWidget()->layout()->replaceWidget(inPanel, here);
        static_cast<QVBoxLayout*>(layout())->addWidget(inPanel, 0, Qt::AlignVCenter);
        here->show();
        inPanel->show();
    };
    if (m_shown)
        exchange(m_standIn, m_shown);
    m_shown = wanted;
    if (m_shown)
        exchange(m_shown, m_standIn);
    setVisible(m_shown);
}

} // namespace tracklens::gui
