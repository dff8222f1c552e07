#pragma once

#include "render/Scene.h"

#include <QString>

#include <cmath>
#include <filesystem>

namespace tracklens::gui {

inline QString toQString(std::string_view text) {
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

inline std::filesystem::path toPath(const QString& text) {
    return text.toStdString();
}

/// In any letter case. `extension` has its dot.
inline bool hasExtension(const std::filesystem::path& file, std::string_view extension) {
    return toQString(file.extension().string()).compare(toQString(extension), Qt::CaseInsensitive) == 0;
}

inline QString countText(std::uint64_t count) {
    return toQString(groupedDigits(count));
}

/// With a decimal point and a true minus sign, whatever the locale.
inline QString fixedText(double value, int decimals) {
    const bool roundsToZero = std::abs(value) < 0.5 * std::pow(10.0, -decimals);
    return QString::number(roundsToZero ? 0 : value, 'f', decimals).replace(u'-', u'−');
}

/// To at most so many significant digits, and otherwise like fixedText().
inline QString significantText(double value, int digits) {
    return QString::number(value, 'g', digits).replace(u'-', u'−');
}

/// A number as a person may type or paste it, with a decimal comma or a true minus sign, in the form that parses.
inline QString parsableNumber(QString text) {
    return text.replace(u',', u'.').replace(u'−', u'-');
}

/// Both to the second digit of the error.
inline QString measuredText(double value, double error) {
    const int decimals = error > 0 ? std::clamp(1 - static_cast<int>(std::floor(std::log10(error))), 0, 6) : 4;
    return fixedText(value, decimals) + " ± " + fixedText(error, decimals);
}

/// Such as "94.9 %"; "none" if there is no whole.
inline QString percentText(std::uint64_t part, std::uint64_t whole) {
    return whole == 0 ? "none" : fixedText(100 * static_cast<double>(part) / static_cast<double>(whole), 1) + " %";
}

inline QString millisecondsText(double milliseconds) {
    return fixedText(milliseconds, milliseconds < 1 ? 2 : milliseconds < 10 ? 1 : 0) + " ms";
}

/// A tool tip that shows `text` as it is, wrapped, even if it looks like markup.
inline QString plainToolTip(const QString& text) {
    return "<p style='white-space:pre-wrap'>" + text.toHtmlEscaped() + "</p>";
}

} // namespace tracklens::gui
