#pragma once

#include "gui/model/SampleState.h"

#include <QWidget>

class QComboBox;

namespace tracklens::gui {

/// A tab about this event or all events. It is refreshed only while it is on the screen, and after the picture.
class TallyPanel : public QWidget {
protected:
    /// The choice of events is named "NAME scope".
    TallyPanel(const QString& name, AnalysisState& analysis, SampleState& sample);

    virtual void refresh() = 0;
    void refreshSoon();
    bool isOutOfDate() const { return m_delay.isActive(); }
    void showEvent(QShowEvent* event) override;

    AnalysisState& analysis() const { return m_analysis; }
    /// For the subclass's layout.
    QComboBox* scope() const { return m_scope; }
    std::optional<Tally> tally() const;
    /// Why there is no tally.
    QString whyNone() const;
    /// Such as "16 events", with a warning if they are being run again.
    QString scopeText(const Tally& tally) const;

private:
    bool wantsAll() const;

    AnalysisState& m_analysis;
    SampleState& m_sample;
    QComboBox* m_scope;
    Delay m_delay{m_analysis.state().tasks(), Need::Figures, 40, [this] { refresh(); }};
};

} // namespace tracklens::gui
