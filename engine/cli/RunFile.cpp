#include "engine/cli/RunFile.h"

#include "engine/cli/SampleJson.h"
#include "engine/config/ParameterAccess.h"

namespace tracklens {

namespace {

Json describe(const Sample& sample, const CommonOptions& options) {
    const Detector& detector = *sample.survey.detector;
    Json json{{"detector", detector.name},
              {"preset", options.preset.empty() ? detector.defaultPreset : options.preset}};
    for (const ParameterSpec& spec : parameterTable())
        json["parameters"][spec.key] = Json::parse(formatValue(spec, spec.get(sample.settings.parameters)));
    json.update(toJson(sample.conditions));
    json["findings"] = toJson(sample.findings);
    return json;
}

} // namespace

std::string formatRunJson(const std::vector<EventSource>& sources, const CommonOptions& options,
                          const LoopReport& report, std::string_view minQuality) {
    Json json{{"version", TRACKLENS_VERSION}, {"detector", nullptr}, {"preset", nullptr},
              {"parameters", nullptr},        {"field", nullptr},    {"beam_spot", nullptr},
              {"findings", Json::array()}};
    if (!report.samples.empty())
        json.update(describe(*report.samples[0], options));
    json["min_quality"] = minQuality;
    json["columns"] = options.reading.columns;
    for (const char* list : {"masks", "events", "failed"})
        json[list] = Json::array();
    for (const Mask& mask : options.reading.masks)
        json["masks"].push_back(maskText(mask));
    for (std::size_t index = 0; index < sources.size(); ++index)
        json[report.isDone[index] ? "events" : "failed"].push_back(sources[index].name);
    for (std::size_t i = 0; report.samples.size() > 1 && i < report.samples.size(); ++i) {
        Json sample{{"folder", report.samples[i]->folder.string()}};
        sample.update(describe(*report.samples[i], options));
        json["samples"].push_back(sample);
    }
    return jsonText(json);
}

} // namespace tracklens
