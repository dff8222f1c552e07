// Against what Patatrack found on the fully simulated event.

#include "engine/io/EventReader.h"
#include "engine/io/PresetFile.h"
#include "tests/support/EngineFixture.h"

#include <set>

using namespace tracklens;
using namespace tracklens::test;

namespace {

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return values.at(values.size() / 2);
}

} // namespace

class ReferenceTest : public EngineFixture {
    Q_OBJECT

    Result runPreset(const char* preset) {
        m_event = readEvent(sharedPath("data/cms-phase1/opendata"));
        return pipeline->run(m_event, presetSettings(preset), {.minQuality = Quality::HighPurity});
    }

    std::shared_ptr<const Event> m_event;

private slots:
    void initTestCase_data() { listBackends(); }
    void init() { startBackend(); }

    void cellsAndLeadingVertexAgree() {
        REQUIRE_SHARED_DATA();
        for (const auto& [preset, cells] : {std::pair{"cms-triplets", 114776.0}, {"cms-quadruplets", 56757.0}}) {
            const Result result = runPreset(preset);
            QCOMPARE_LT(std::abs(result.counters.nCells / cells - 1), 0.002);
            QCOMPARE_LT(std::abs(result.vertices.at(0).z - 1.178), 0.003);
        }
        // This vertex has χ²/ndof = 3.4 in the reference, and makes two peaks 0.2 mm apart.
        QCOMPARE_LT(std::abs(runPreset("cms-best").vertices.at(0).z - 1.178), 0.003);
    }

    void quadrupletsAgree() {
        REQUIRE_SHARED_DATA();
        const Result result = runPreset("cms-quadruplets");
        std::vector<std::set<std::int64_t>> ours;
        for (const Track& track : result.tracks) {
            std::set<std::int64_t>& ids = ours.emplace_back();
            for (const Index hit : result.hitsOf(track))
                ids.insert(m_event->hitIds[hit]);
        }
        const std::string text = readText({sharedPath("reference/opendata/quadruplets/event000000001-tracks.csv.gz")});
        QStringList rows = QString::fromStdString(text).split('\n', Qt::SkipEmptyParts);
        const QStringList columns = rows.takeFirst().split(',');
        int contained = 0;
        std::vector<double> pt, tip, zip;
        for (const QString& row : rows) {
            const QStringList fields = row.split(',');
            const auto number = [&](const char* column) { return fields[columns.indexOf(column)].toDouble(); };
            std::set<std::int64_t> ids;
            for (const QString& id : fields[0].split(' '))
                ids.insert(id.toLongLong());
            const auto match =
                std::ranges::find_if(ours, [&](const auto& own) { return std::ranges::includes(own, ids); });
            if (match == ours.end())
                continue;
            ++contained;
            if (match->size() > 4)
                continue;
            const Helix& helix = result.tracks[match - ours.begin()].fit.helix;
            pt.push_back(std::abs(helix.pt() / number("pt_gev") - 1));
            tip.push_back(std::abs(helix.tip - number("tip_cm")) / number("sigma_tip_cm"));
            zip.push_back(std::abs(helix.zip - number("zip_cm")) / number("sigma_zip_cm"));
        }
        qInfo("%d of %lld contained; medians: pT %.4f, TIP %.4f σ, ZIP %.4f σ", contained, rows.size(), median(pt),
              median(tip), median(zip));
        QCOMPARE_GE(contained, 0.95 * rows.size());
        QCOMPARE_LT(median(pt), 0.005);
        QCOMPARE_LT(median(tip), 0.2);
        QCOMPARE_LT(median(zip), 0.2);
    }
};

QTEST_APPLESS_MAIN(ReferenceTest)
#include "ReferenceTest.moc"
