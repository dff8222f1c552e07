#pragma once

#include "gui/model/AppState.h"

#include <QPushButton>

namespace tracklens::gui {

/// Applies a finding's mend. It is hidden while there is none.
class MendButton : public QPushButton {
public:
    MendButton(AppState& state, QWidget* parent);

    void setMend(const Mend& mend);

private:
    /// Whether the mend changes how the files are read.
    bool readsAgain() const;
    void apply();

    AppState& m_state;
    Mend m_mend;
};

} // namespace tracklens::gui
