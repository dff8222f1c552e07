#include "render/export/VideoFile.h"

#include "engine/model/Error.h"

#include <vtkImageData.h>
#include <vtkNew.h>
#include <vtkOggTheoraWriter.h>

#include <fstream>
#include <sstream>

namespace tracklens {
namespace {

/// The packets of an Ogg stream; 0 unless its pages are whole and the last one ends it.
std::size_t countPackets(std::string_view stream) {
    constexpr std::size_t headerSize = 27;
    constexpr int endsStream = 4;
    std::size_t packets = 0;
    bool ended = false;
    while (stream.size() >= headerSize && stream.starts_with("OggS")) {
        const std::size_t segments = static_cast<unsigned char>(stream[headerSize - 1]);
        std::size_t pageSize = headerSize + segments;
        for (const char length : stream.substr(headerSize, segments)) {
            pageSize += static_cast<unsigned char>(length);
            packets += static_cast<unsigned char>(length) < 255;
        }
        if (pageSize > stream.size())
            return 0;
        ended = stream[5] & endsStream;
        stream.remove_prefix(pageSize);
    }
    return ended && stream.empty() ? packets : 0;
}

} // namespace

struct VideoFile::State {
    std::filesystem::path file;
    vtkNew<vtkImageData> picture;
    vtkNew<vtkOggTheoraWriter> writer;
    std::size_t count = 0;
    bool isOpen = false;
};

VideoFile::VideoFile(const std::filesystem::path& file, int width, int height, int framesPerSecond)
    : m_state(std::make_unique<State>()) {
    State& state = *m_state;
    state.file = file;
    state.picture->SetDimensions(width, height, 1);
    state.picture->AllocateScalars(VTK_UNSIGNED_CHAR, 3);
    state.writer->SetFileName(file.c_str());
    state.writer->SetInputData(state.picture);
    state.writer->SetRate(framesPerSecond);
    state.writer->SetQuality(2);
    state.writer->SubsamplingOn(); // not every player reads 4:4:4
    state.writer->Start();
    state.isOpen = true;
}

VideoFile::~VideoFile() {
    if (m_state->isOpen && m_state->count > 0)
        m_state->writer->End();
}

void VideoFile::add(const Image& picture) {
    State& state = *m_state;
    const int* size = state.picture->GetDimensions();
    if (picture.width != size[0] || picture.height != size[1])
        throw Error("the pictures of a video must all have one size");
    auto* target = static_cast<std::uint8_t*>(state.picture->GetScalarPointer());
    for (int row = picture.height; row-- > 0;) {
        const Rgba* pixel = &picture.pixels[static_cast<std::size_t>(row) * picture.width];
        for (const Rgba* end = pixel + picture.width; pixel < end; ++pixel) {
            *target++ = pixel->red;
            *target++ = pixel->green;
            *target++ = pixel->blue;
        }
    }
    state.picture->Modified();
    state.writer->Write();
    if (state.writer->GetError())
        throw Error("the video could not be encoded");
    ++state.count;
}

std::string VideoFile::finish() {
    State& state = *m_state;
    if (state.count > 0)
        state.writer->End();
    state.isOpen = false;
    // The writer does not notice a full disk.
    std::ostringstream content;
    content << std::ifstream(state.file, std::ios::binary).rdbuf();
    constexpr std::size_t headerPackets = 3;
    if (countPackets(content.view()) != state.count + headerPackets)
        throw Error("the video was not written whole; the disk may be full");
    return std::move(content).str();
}

} // namespace tracklens
