#pragma once

#include "gui/model/Model.h"

#include <QWidget>

namespace tracklens::gui {

/// A tab about this event or all events. It is refreshed only while it is on the screen, and after the picture.
class TallyPanel : public QWidget {
protected:
    TallyPanel(const QString& name, Model& model);

    virtual void refresh() = 0;
    void refreshSoon();
    bool isOutOfDate() const { return m_delay.isActive(); }
    void showEvent(QShowEvent* event) override;

    Model& model() const { return m_model; }
    AnalysisState& analysis() const { return m_model.analysis; }
    TableState& tables() const { return m_model.tables; }
    /// For the subclass's layout.
    QWidget* scope() const { return m_scope; }

private:
    Model& m_model;
    QWidget* m_scope;
    Delay m_delay{m_model.state.tasks(), Need::Figures, 0, [this] { refresh(); }};
};

} // namespace tracklens::gui
