#pragma once

#include "gui/shell/Shell.h"

namespace tracklens::gui {

enum class ExportContent : std::uint8_t { Picture, Drawing, Scene, Table };

struct ExportFormat {
    const char* extension;
    const char* title;
    ExportContent content;
};

inline constexpr std::array exportFormats{
    ExportFormat{".png", "PNG picture", ExportContent::Picture},
    ExportFormat{".svg", "SVG drawing", ExportContent::Drawing},
    ExportFormat{".pdf", "PDF drawing", ExportContent::Drawing},
    ExportFormat{".gltf", "glTF scene", ExportContent::Scene},
    ExportFormat{".vtp", "VTK scene for ParaView", ExportContent::Scene},
    ExportFormat{".json", "Phoenix event", ExportContent::Scene},
    ExportFormat{".csv", "CSV table", ExportContent::Table},
};

inline constexpr int smallestExportSide = 16;
inline constexpr int largestExportSide = 16384;

inline bool isExportSize(QSize size) {
    return std::min(size.width(), size.height()) >= smallestExportSide &&
           std::max(size.width(), size.height()) <= largestExportSide;
}

struct ExportRequest {
    std::filesystem::path file; ///< its extension chooses the format
    ViewKind view = ViewKind::Space;
    QSize size{1920, 1080};
    QString table = "tracks";
    bool caption = true; ///< on a picture: the event, the detector, the preset and what is shown
};

/// By the file's extension. Throws Error if that is not one of exportFormats.
const ExportFormat& exportFormatOf(const std::filesystem::path& file);

/// Writes what the window shows, whole or not at all. Throws Error.
void exportFile(Model& model, Panels& panels, const ExportRequest& request);

/// Throws Error.
QImage pictureOf(Model& model, Panels& panels, const ExportRequest& request);

/// A picture or drawing as it would be written, made small enough for `room`. Throws Error.
QImage previewOf(Model& model, Panels& panels, const ExportRequest& request, QSize room);

/// The whole window as a PNG, with smooth views. Throws Error.
void saveScreenshot(Shell& shell, const std::filesystem::path& file);

} // namespace tracklens::gui
