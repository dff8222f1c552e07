#pragma once

// The bytes of picture files.

#include <QImage>
#include <QPagedPaintDevice>

#include <functional>
#include <string>

namespace tracklens::gui {

/// Throws Error.
std::string toPng(const QImage& image);

/// Pages of this size in points, without margins.
std::string toPdf(const QString& title, const QSizeF& size, const std::function<void(QPagedPaintDevice&)>& paint);

} // namespace tracklens::gui
