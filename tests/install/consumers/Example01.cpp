// count-tracks INPUT [KEY=VALUE...]: reconstructs each event, and scores it where it has truth.

#include <engine/Engine.h>

#include <iostream>

using namespace tracklens;

int main(int argc, char** argv) {
    if (argc < 2) {
        std::cerr << "usage: count-tracks INPUT [KEY=VALUE...]\n";
        return 2;
    }
    try {
        const EventReader reader;
        Pipeline pipeline; // CUDA if it works, else the CPU
        for (const EventSource& source : findEvents({argv[1]})) {
            const std::shared_ptr<const Event> event = reader.read(source);
            Settings settings = defaultSettings(*event->detector);
            settings.parameters = loadPreset(event->detector->defaultPreset, *event->detector);
            for (int argument = 2; argument < argc; ++argument)
                applyAssignment(settings.parameters, argv[argument]);

            const Result result = pipeline.run(event, settings, {.minQuality = Quality::HighPurity});
            std::cout << event->name << ": " << result.tracks.size() << " tracks, " << result.vertices.size()
                      << " vertices";
            if (event->hasTruth())
                std::cout << ", efficiency "
                          << PreparedTruth(event, settings.beamSpot).score(result).efficiency().value();
            std::cout << '\n';
        }
    } catch (const Error& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
