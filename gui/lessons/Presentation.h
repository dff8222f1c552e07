#pragma once

#include "gui/state/SceneState.h"

#include <QFont>

namespace tracklens {

class MainWindow;

/// Large type and thick lines, for a projector. The type is that of the whole application.
class Presentation : public QObject {
public:
    /// It belongs to `window`.
    explicit Presentation(MainWindow& window);
    ~Presentation() override;

    bool isOn() const { return m_usualFont.has_value(); }
    void setOn(bool on);

private:
    void thicken(Scene& scene) const;

    MainWindow& m_window;
    std::optional<QFont> m_usualFont;
};

} // namespace tracklens
