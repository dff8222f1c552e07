#pragma once

// The bytes of picture files.

#include <QImage>

#include <functional>
#include <string>

namespace tracklens::gui {

/// Throws Error.
std::string toPng(const QImage& image);

/// One page of this size in points, without margins.
std::string toPdf(const QString& title, const QSizeF& size, const std::function<void(QPaintDevice&)>& paint);

} // namespace tracklens::gui
