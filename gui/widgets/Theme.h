#pragma once

#include "render/Palette.h"

#include <QColor>
#include <QIcon>

class QToolButton;

namespace tracklens::gui {

/// The colours of the widgets, and the palette of the views that goes with them.
struct Theme {
    QColor window;
    QColor base; ///< behind fields and tables
    QColor raised;
    QColor border;
    QColor text;
    QColor muted;
    QColor accent;
    QColor changed; ///< marks what alters the reconstruction
    QColor good;
    QColor bad;
    const Palette* scene = nullptr;

    static const Theme& dark();
    static const Theme& light();
    /// The one last applied.
    static const Theme& current();
    /// Styles the whole application.
    void apply() const;
};

inline QColor toQColor(Rgba colour) {
    return {colour.red, colour.green, colour.blue, colour.alpha};
}

/// resources/icons/NAME.svg, in the text colour of whichever theme is current.
QIcon themedIcon(const QString& name);

QToolButton* makeIconButton(const QString& icon, const QString& toolTip, const QString& objectName);

/// Sets the "tone" that the style sheet colours a widget by: "muted", "changed", "good", "bad" or none.
void setTone(QWidget* widget, const char* tone);

} // namespace tracklens::gui
