#include "engine/io/ResultFiles.h"

#include "engine/io/OutputFile.h"
#include "engine/io/text/Strings.h"

namespace tracklens {
namespace {

void appendFit(std::string& text, const TrackFit& fit) {
    if (!fit.valid()) {
        text.append(12, ',');
        return;
    }
    const Helix& helix = fit.helix;
    const TrackCovariance& variance = fit.covariance;
    text += helix.charge() < 0 ? ",-1" : ",1";
    appendCsvNumbers(text, {helix.pt(), helix.eta(), helix.phi, helix.tip, helix.zip, fit.chi2, std::sqrt(variance.phi),
                            std::sqrt(variance.tip), std::sqrt(variance.qOverPt), std::sqrt(variance.cotTheta),
                            std::sqrt(variance.zip)});
}

} // namespace

std::string formatTracksCsv(const Event& event, const Result& result, Quality minQuality) {
    std::string text = "hit_ids,quality,charge,pt_gev,eta,phi,tip_cm,zip_cm,chi2_ndof,"
                       "sigma_phi,sigma_tip_cm,sigma_inv_pt,sigma_cot_theta,sigma_zip_cm,vertex\n";
    for (const Track& track : result.tracks) {
        if (track.quality < minQuality)
            continue;
        for (const Index hit : result.hitsOf(track))
            (text += std::to_string(event.hitIds[hit])) += ' ';
        text.back() = ',';
        text += qualityName(track.quality);
        appendFit(text, track.fit);
        text += track.vertex == noIndex ? ",-1\n" : concat(',', track.vertex, '\n');
    }
    return text;
}

std::string formatSeedsCsv(const Event& event, const Result& result, Quality minQuality) {
    std::string text = "track,hit_id,loc0_cm,loc1_cm,phi,theta,q_over_p,time_ns,"
                       "var_loc0,var_loc1,var_phi,var_theta,var_q_over_p,var_time\n";
    for (std::size_t k = 0, row = 0; k < result.seeds.size(); ++k) {
        const Seed& seed = result.seeds[k];
        if (result.tracks[k].quality < minQuality)
            continue;
        text += concat(row++, ',', event.hitIds[result.hitsOf(result.tracks[k]).front()]);
        for (const auto& numbers : {seed.parameters, seed.variances}) {
            for (const float number : numbers)
                (text += ',') += seed.valid ? exactText(number) : "";
        }
        text += '\n';
    }
    return text;
}

std::string formatVerticesCsv(const Result& result) {
    const auto field = [](float number) { return std::isnan(number) ? "" : exactText(number); };
    std::string text = "vertex,z_cm,sigma_z_cm,chi2,ndof,sum_pt2\n";
    for (std::size_t number = 0; const Vertex& vertex : result.vertices) {
        text += std::to_string(number++);
        text += concat(',', field(vertex.z), ',', field(vertex.sigmaZ), ',', field(vertex.chi2), ',',
                       vertex.ndof == noIndex ? "" : std::to_string(vertex.ndof), ',', field(vertex.sumPt2), '\n');
    }
    return text;
}

std::string formatCountersJson(const Counters& counters) {
    std::vector<std::string> members;
    members.reserve(counterTable.size());
    for (const CounterSpec& counter : counterTable)
        members.push_back(concat("  \"", counter.name, "\": ", counters.*counter.member));
    return "{\n" + joined(members, ",\n") + "\n}\n";
}

void writeResult(const std::filesystem::path& folder, const Event& event, const Result& result, Quality minQuality) {
    writeFileAtomically(folder / (event.name + "-tracks.csv"), formatTracksCsv(event, result, minQuality));
    writeFileAtomically(folder / (event.name + "-vertices.csv"), formatVerticesCsv(result));
}

} // namespace tracklens
