// Events as other people's programs write them.

#include "engine/io/Samples.h"
#include "tests/support/Commands.h"
#include "tests/support/CsvTable.h"
#include "tests/support/TestData.h"

#include <QRegularExpression>

using namespace tracklens;
using namespace tracklens::test;
namespace fs = std::filesystem;

namespace {

/// Such as "8 of 8"; the errors if there are no figures.
std::string foundIn(const fs::path& input, const Arguments& options = {}) {
    const Outcome run = runOn("validate", input, options);
    const QRegularExpression counts("(\\d+ of \\d+) particles were found");
    return run.status == 0 ? counts.match(QString::fromStdString(run.out)).captured(1).toStdString() : run.errors;
}

EventCopy quietCopy() {
    return EventCopy(sampleFolder() / "event000000301");
}

QJsonObject figuresOf(const EventCopy& event, const Arguments& options = {}) {
    const ScratchFolder folder;
    return reportOf("validate", event.write(folder), options);
}

bool hasRightVertices(const QJsonObject& figures) {
    return figure(figures, "vertex_efficiency") == 1 && figure(figures, "vertex_fake_rate") == 0 &&
           figure(figures, "leading_vertex_right") == 1;
}

std::ptrdiff_t derivedDetectorsIn(const fs::path& folder) {
    return std::ranges::count_if(fs::directory_iterator(folder),
                                 [](const fs::directory_entry& entry) { return entry.path().extension() == ".toml"; });
}

} // namespace

class OthersFilesTest : public QObject {
    Q_OBJECT

private slots:
    void collisionsNeedNoPackedIds() {
        EventCopy event(hardCase("plain-particle-ids/e"));
        QVERIFY(hasRightVertices(figuresOf(event)));

        // A column wins over the places: it makes one collision of all three.
        event.particles.add("collision", [](qsizetype row) { return row == 0 ? "7" : "3"; });
        QCOMPARE_GT(figure(figuresOf(event), "vertex_fake_rate"), 0.5);
        for (qsizetype row = 0; row < event.particles.size(); ++row)
            event.particles.field(row, "collision") =
                QString::number(100 + std::lround(event.particles.number(row, "vz")));
        QVERIFY(hasRightVertices(figuresOf(event)));
    }

    void particleZeroCanExist() {
        EventCopy event(hardCase("plain-particle-ids/e"));
        for (CsvTable* table : {&event.hits, &event.particles})
            table->transform({"particle_id"}, [](double id) { return id - 1; });
        const ScratchFolder folder;
        QCOMPARE(foundIn(event.write(folder)), "24 of 24");
        QCOMPARE(figure(figuresOf(event), "fake_rate"), 0);
    }

    void truthMayCountRowsFromZero() {
        EventCopy event = quietCopy();
        const QJsonObject expected = figuresOf(event);
        event.truth.transform({"hit_id"}, [](double id) { return id - 1; });
        const ScratchFolder folder;
        VERIFY_CONTAINS(foundIn(event.write(folder)), "counted from 0 here, and from 1");
        event.hits.remove("hit_id");
        QCOMPARE(figuresOf(event), expected);
    }

    void aSharedHitGoesToOneParticleByARule() {
        EventCopy event = quietCopy();
        const QJsonObject expected = figuresOf(event);
        const qsizetype own = event.truth.size();
        for (qsizetype row = 0; row < own; row += 2)
            event.truth.rows.prepend({QString::number(row + 1), event.particles.field(0, "particle_id")});
        const qsizetype added = event.truth.size() - own;
        event.truth.add("weight", [&](qsizetype row) { return row < added ? "0.2" : "0.8"; });
        QCOMPARE(figuresOf(event), expected);
        const ScratchFolder folder;
        VERIFY_CONTAINS(runOn("validate", event.write(folder)).errors, "weight");
    }

    void whatCannotBeKnownIsNone() {
        const Arguments noTracks{"--set", "maxR=0.1"};
        const fs::path input = hardCase("plain-particle-ids");
        QVERIFY(reportOf("validate", input, noTracks).value("fake_rate").isNull());
        const QString text = QString::fromStdString(runOn("validate", input, noTracks).out);
        QVERIFY2(text.contains(QRegularExpression("\nfake_rate +none\n")) && !text.contains("0.5000"),
                 qPrintable(text));
    }

    void oneFileMayHoldManyEvents() {
        EventCopy shuffled(hardCase("many-events-one-file/e"));
        std::ranges::sort(shuffled.hits.rows);
        shuffled.hits.rename("event_id", "Ereignis");
        const ScratchFolder folder;
        for (const auto& [input, options] : {std::pair(hardCase("many-events-one-file"), Arguments{}),
                                             {shuffled.write(folder), {"--column", "event=Ereignis"}}}) {
            const ScratchFolder out;
            VERIFY_CONTAINS(reconstruct(input, out.path(), options).out, "3 events");
            for (const std::string name : {"e-0", "e-1", "e-2"}) {
                QCOMPARE(CsvTable(out.path(name + "-tracks.csv")).size(), 6);
                QCOMPARE(CsvTable(out.path(name + "-vertices.csv")).size(), 1);
            }
        }
    }

    void aBadRowAmongManyEventsIsNamed() {
        const ScratchFolder folder;
        EventCopy events(hardCase("many-events-one-file/e"));
        const auto errors = [&] { return reconstruct(events.write(folder), folder.path("out")).errors; };
        events.hits.rows.last().removeLast();
        VERIFY_CONTAINS(errors(), "line 73: the row has 5 of 6 fields");
        events.hits.rows.removeLast();
        events.hits.field(0, "event_id").clear();
        VERIFY_CONTAINS(errors(), "line 2: this row names no event");
        for (QStringList& row : events.hits.rows)
            row.last().clear();
        VERIFY_CONTAINS(reconstruct(events.write(folder), folder.path("out")).out, "1 event");
    }

    void truthFollowsTheEventsOfOneFile() {
        const ScratchFolder folder;
        EventCopy all = quietCopy();
        const EventCopy other(sampleFolder() / "event000000014");
        for (const auto table : {&EventCopy::hits, &EventCopy::truth, &EventCopy::particles}) {
            const qsizetype first = (all.*table).size();
            (all.*table).rows += (other.*table).rows;
            (all.*table).add("event", [&](qsizetype row) { return row < first ? "301" : "14"; });
        }
        QCOMPARE(foundIn(all.write(folder)), foundIn(sampleFolder()));
    }

    void threeLayersGiveAVertex() {
        const ScratchFolder out;
        reconstruct(hardCase("three-layers"), out.path(), {"--field", "3.8"});
        QCOMPARE(CsvTable(out.path("e-tracks.csv")).size(), 20);
        const CsvTable vertices(out.path("e-vertices.csv"));
        QCOMPARE(vertices.size(), 1);
        QCOMPARE_LT(std::fabs(vertices.number(0, "z_cm") - 1.2), 0.002);
    }

    void fortyVerticesAreFound() {
        const ScratchFolder out;
        reconstruct(hardCase("forty-vertices"), out.path());
        QCOMPARE(CsvTable(out.path("e-vertices.csv")).size(), 40);
    }

    void anInnerLayerMayLieAtFiveMillimetres() { QCOMPARE(foundIn(hardCase("inner-layer-5mm")), "30 of 30"); }

    void actsFilesOfTodayAreRead() {
        QCOMPARE(foundIn(hardCase("acts-new-spacepoints")), "8 of 8");
        QCOMPARE(foundIn(hardCase("acts-wide-barcode")), foundIn(hardCase("acts-detectors")));
        QVERIFY(QString::fromStdString(foundIn(hardCase("acts-detectors")))
                    .contains(QRegularExpression("^(\\d+) of \\1$")));
    }

    void aFolderHasOneDerivedDetector() {
        const fs::path input = hardCase("one-folder-one-detector");
        QCOMPARE(runOn("scan", input, {"--vary", "dcaCutInnerTriplet=0.02:0.5"}).status, 0);
        const ScratchFolder out;
        reconstruct(input, out.path());
        QCOMPARE(derivedDetectorsIn(out.path()), 1);

        const ScratchFolder folder;
        runCli({"simulate", "--out", folder.path("single"), "--count", "1", "--events", "200", "--inefficiency", "0"});
        const Arguments derive{"--detector", "derive"};
        QCOMPARE(reconstruct(folder.path("single"), folder.path("out"), derive).status, 0);
        QCOMPARE(derivedDetectorsIn(folder.path("out")), 1);
        QCOMPARE_GT(figure(reportOf("validate", folder.path("single"), derive), "efficiency"), 0.9);
    }

    void anOptionMapsColumns() {
        EventCopy event = quietCopy();
        const QJsonObject expected = figuresOf(event);
        event.hits.rename("layer_id", "Lage");
        event.truth.rename("particle_id", "mc");
        const ScratchFolder folder;
        const fs::path input = event.write(folder);
        VERIFY_CONTAINS(foundIn(input), "--column");
        QCOMPARE(figuresOf(event, {"--column", "layer_id=Lage", "--column", "truth:particle_id=mc"}), expected);
        VERIFY_CONTAINS(foundIn(input, {"--column", "lyer=Lage"}), "the names are");
        VERIFY_CONTAINS(foundIn(input, {"--column", "layer=Laage"}), "'Lage', 'module_id'");
    }

    void binaryFilesAreNamedAsWhatTheyAre() {
        const std::string root = foundIn(hardCase("root-without-hits/hits.root"));
        VERIFY_CONTAINS(root, "a ROOT file, in which TrackLens reads no hits; its trees are ");

        const ScratchFolder folder;
        runProgram("tar", {"czf", folder.path("events.tar.gz"), "-C", hardCase("three-layers"), "."});
        VERIFY_CONTAINS(foundIn(folder.path("events.tar.gz")), "a tar archive");

        const std::string unknown = foundIn(folder.write("e-hits.csv", "\x01\x02\x1b[31m\x7f,\x03\n\x04,\x05\n"));
        VERIFY_CONTAINS(unknown, "e-hits.csv");
        QVERIFY2(std::ranges::none_of(root + unknown, [](unsigned char c) { return c != '\n' && std::iscntrl(c); }),
                 unknown.c_str());
    }
};

QTEST_GUILESS_MAIN(OthersFilesTest)
#include "OthersFilesTest.moc"
