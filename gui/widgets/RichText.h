#pragma once

// Pieces of the rich text that the analysis shows. Every argument named `html` is already escaped.

#include "engine/analysis/Score.h"
#include "gui/model/Text.h"
#include "gui/widgets/Theme.h"

namespace tracklens::gui::rich {

inline QString escaped(std::string_view text) {
    return toQString(text).toHtmlEscaped();
}

inline QString tinted(const QString& html, const QColor& colour) {
    return "<span style='color:" + colour.name() + "'>" + html + "</span>";
}

inline QString muted(const QString& html) {
    return tinted(html, Theme::current().muted);
}

inline QString paragraph(const QString& html) {
    return "<p style='margin:3px 0'>" + html + "</p>";
}

inline QString link(const QString& address, const QString& html) {
    return "<a href='" + address + "' style='text-decoration:none; color:" + Theme::current().accent.name() + "'>" +
           html + "</a>";
}

/// With its sign, coloured by whether it is for the better; `better` is +1, −1, or 0 for neither.
inline QString difference(double value, int decimals, int better) {
    const QString size = fixedText(std::abs(value), decimals);
    if (size.toDouble() == 0)
        return muted("±" + size);
    const QString text = (value > 0 ? "+" : "−") + size;
    return better == 0 ? text : tinted(text, value * better > 0 ? Theme::current().good : Theme::current().bad);
}

/// Such as "94.9 ± 1.2 %", or "none".
inline QString percent(const Share& share) {
    return share.whole == 0 ? "none"
                            : fixedText(100 * share.value(), 1) + " ± " + fixedText(100 * share.error(), 1) + " %";
}

} // namespace tracklens::gui::rich
