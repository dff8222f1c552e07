#include "engine/io/Samples.h"
#include "tests/support/Commands.h"
#include "tests/support/CsvTable.h"
#include "tests/support/TestData.h"

using namespace tracklens;
using namespace tracklens::test;
namespace fs = std::filesystem;

/// `table`, other trackers' files, masks of regions and shifts, and what the export and the tuner own up to.
class TableCommandsTest : public QObject {
    Q_OBJECT

    static CsvTable tableOf(const fs::path& input, const std::string& name, Arguments options = {}) {
        const ScratchFolder folder;
        options.insert(options.end(), {"--table", name, "--out", folder.path("table.csv")});
        runOn("table", input, options);
        return CsvTable(folder.path("table.csv"));
    }

    static void compareFigures(const QJsonObject& a, const QJsonObject& b, std::initializer_list<const char*> keys) {
        for (const char* key : keys)
            QVERIFY2(std::abs(figure(a, key) - figure(b, key)) <= 1e-4 * figure(b, key), key);
    }

private slots:
    void tablesAgreeWithValidate() {
        const QJsonObject figures = reportOf("validate", sampleFolder());
        const auto share = [&](const char* table, const char* filter) {
            return static_cast<double>(tableRows(sampleFolder(), table, filter)) /
                   static_cast<double>(tableRows(sampleFolder(), table, ""));
        };
        QCOMPARE(share("particles", "found = yes"), figure(figures, "efficiency"));
        QCOMPARE(share("particles", "stage = found cause = none"), figure(figures, "efficiency"));
        QCOMPARE(share("tracks", "truth = fake particle_id = none"), figure(figures, "fake_rate"));
        QCOMPARE(share("vertices", "truth = fake"), figure(figures, "vertex_fake_rate"));
        CsvTable events = tableOf(sampleFolder(), "events");
        QCOMPARE(events.field(1, "event"), "event000000301");
        QCOMPARE(events.number(0, "hits") + events.number(1, "hits"), tableRows(sampleFolder(), "hits", ""));
        QCOMPARE_GT(tableRows(busyEvent(), "particles", "selected = no", {"--all"}), 1000U);
    }

    void aWrongFilterOrTableIsRefused() {
        VERIFY_CONTAINS(runOn("table", busyEvent(), {"--table", "tracks", "--filter", "mass > 1"}).errors,
                        "no column mass");
        QCOMPARE(runOn("table", busyEvent(), {"--table", "jets"}).status, 2);
    }

    void patatracksTracksScoreAsTheReferenceSays() {
        REQUIRE_SHARED_DATA();
        const QJsonObject figures = reportOf("validate", sharedPath("data/cms-phase1/ttbar-pu50"),
                                             {"--tracks", sharedPath("reference/ttbar-pu50/triplets")});
        for (const auto& [key, value] :
             {std::pair("efficiency", 0.949), {"fake_rate", 0.317}, {"vertex_efficiency", 0.774}, {"pull_phi", 1.194}})
            QVERIFY2(std::abs(figure(figures, key) - value) < 0.001, key);
    }

    void everyLayoutOfTracksGivesTheSameFigures() {
        const ScratchFolder folder;
        reconstruct(busyEvent(), folder.path("own"));
        const QJsonObject ours = reportOf("validate", busyEvent());
        compareFigures(reportOf("validate", busyEvent(), {"--tracks", folder.path("own")}), ours,
                       {"efficiency", "fake_rate", "pt_resolution", "pull_zip", "vertex_efficiency"});

        CsvTable tracks(folder.path("own/event000000014-tracks.csv"));
        std::string submission = "event_id,hit_id,track_id\n15,1,1\n";
        std::string acts = "track_id,pT,eta,phi,Measurements_ID\n";
        for (qsizetype row = 0; row < tracks.size(); ++row) {
            acts += std::to_string(row) + ",1,0,0,\"[";
            for (const QString& id : tracks.field(row, "hit_ids").split(u' ')) {
                submission += "14," + id.toStdString() + "," + std::to_string(row + 1) + "\n";
                acts += std::to_string(id.toInt() - 1) + ",";
            }
            acts += "]\"\n";
        }
        runOn("table", sampleFolder(), {"--table", "tracks", "--out", folder.path("all.csv")});
        folder.write("acts/event000000014-tracks_ckf.csv", acts);
        for (const fs::path& path :
             {folder.write("submission.csv", submission), folder.path("acts"), folder.path("all.csv")}) {
            const QJsonObject theirs = reportOf("validate", busyEvent(), {"--tracks", path});
            compareFigures(theirs, ours, {"efficiency", "fake_rate", "tracks_per_event"});
            QCOMPARE_LT(std::abs(figure(theirs, "pt_resolution") / figure(ours, "pt_resolution") - 1), 0.05);
            QVERIFY(theirs["vertex_efficiency"].isNull());
        }
    }

    void whatAVerticesFileLacksIsComputedOrNone() {
        const ScratchFolder folder;
        folder.write("other/event000000014-vertices.csv", "z_cm\n1\n2\n");
        folder.write("other/event000000014-tracks.csv",
                     "hit_ids,charge,pt_gev,eta,phi,tip_cm,zip_cm,vertex\n1 2 3,1,2,0,0,0,1,0\n4 5 6,1,8,0,0,0,1,0\n");
        CsvTable vertices =
            tableOf(busyEvent(), "vertices", {"--tracks", folder.path("other"), "--set", "vertex.PtMax=4"});
        QCOMPARE(vertices.size(), 2);
        QCOMPARE(vertices.number(0, "sum_pt2"), 2 * 2 + 4 * 4);
        QCOMPARE(vertices.number(0, "tracks"), 2);
        for (const char* key : {"sum_pt2", "tracks", "ndof", "sigma_z_cm", "chi2"})
            QVERIFY2(vertices.field(1, key).isEmpty(), key);
    }

    void tracksNameVerticesByTheirNumbers() {
        const ScratchFolder folder;
        folder.write("other/event000000014-tracks.csv",
                     "hit_ids,charge,pt_gev,eta,phi,tip_cm,zip_cm,vertex\n1 2 3,1,2,0,0,0,5,1\n4 5 6,1,3,0,0,0,7,2\n");
        const Arguments options{"--tracks", folder.path("other")};
        folder.write("other/event000000014-vertices.csv", "vertex,z_cm\n2,7\n3,9\n1,5\n");
        const CsvTable vertices = tableOf(busyEvent(), "vertices", options);
        QCOMPARE(vertices.number(0, "z_cm"), 5);
        QCOMPARE(vertices.number(0, "sum_pt2"), 2 * 2);
        QCOMPARE(vertices.number(1, "z_cm"), 7);
        QCOMPARE(vertices.number(1, "sum_pt2"), 3 * 3);

        folder.write("other/event000000014-vertices.csv", "vertex,z_cm\n1,5\n1,7\n2,9\n");
        VERIFY_CONTAINS(runOn("validate", busyEvent(), options).errors, "an earlier vertex too");
        folder.write("other/event000000014-vertices.csv", "vertex,z_cm\n0,3\n1,5\n3,9\n");
        VERIFY_CONTAINS(runOn("validate", busyEvent(), options).errors, "names the vertex 2");
    }

    void whatDoesNotSuitTheEventIsReported() {
        const ScratchFolder folder;
        CsvTable good = tableOf(busyEvent(), "tracks", {"--filter", "truth = matched hits = 4 true_pt > 1"});
        const std::string ids = good.field(0, "hit_ids").toStdString();
        const Arguments options{"--tracks",
                                folder.write("t.csv", "hit_ids\n" + ids + "\n" + ids + " 900001 900002\n7 8\n"),
                                "--mask", "layer:BPix1"};
        const std::string notes = runOn("validate", busyEvent(), options).errors;
        for (const char* note :
             {"2 hit ids are not in the event", "lie outside the layers", "1 tracks have fewer than three"})
            VERIFY_CONTAINS(notes, note);
        QCOMPARE(figure(reportOf("validate", busyEvent(), options), "fake_rate"), 0.5);

        for (const auto& [content, cause] : {std::pair("a,b\n1,2\n", "no file of tracks"),
                                             {"hit_ids\n1 2 x\n", "line 2"},
                                             {"event,hit_ids\n3,1 2 3\n", "no tracks of event000000014"}}) {
            const Outcome refused = runOn("validate", busyEvent(), {"--tracks", folder.write("bad.csv", content)});
            QCOMPARE(refused.status, 1);
            VERIFY_CONTAINS(refused.errors, cause);
        }
        reconstruct(busyEvent(), folder.path("own"));
        fs::copy(folder.path("own/event000000014-tracks.csv"), folder.path("other.csv"));
        CsvTable shifted(folder.path("other.csv"));
        for (qsizetype row = 0; row < shifted.size(); ++row)
            shifted.field(row, "hit_ids") = QString("%1 %2 %3").arg(row + 1).arg(3 * row + 4000).arg(7 * row + 6000);
        VERIFY_CONTAINS(runOn("validate", busyEvent(), {"--tracks", folder.write("other.csv", shifted.text())}).errors,
                        "do not line up");
    }

    void aMaskedRegionShowsAsHoles() {
        const Arguments masked{"--mask", "region:BPix2:phi=2.5..-2.5,z=-10..10"};
        const std::string inside = " |phi| > 2.5 |z| < 10";
        QCOMPARE(tableRows(busyEvent(), "hits", "layer = \"BPix2, masked\"", masked),
                 tableRows(busyEvent(), "hits", "layer = BPix2" + inside));
        QCOMPARE(tableRows(busyEvent(), "crossings", "layer = BPix2 hole = no" + inside, masked), 0U);
        QCOMPARE_GT(tableRows(busyEvent(), "crossings", "layer = BPix2 hole = yes" + inside, masked),
                    5 * tableRows(busyEvent(), "crossings", "layer = BPix2 hole = yes" + inside) + 10);
        QCOMPARE(tableRows(busyEvent(), "hits", "masked", {"--mask", "modules:BPix1:3..20"}),
                 tableRows(busyEvent(), "hits", "layer = BPix1 module >= 3 module <= 20"));
    }

    void aShiftIsFoundAndItsMendTakesItBack() {
        const Arguments shifted{"--shift", "BPix2:z=0.03"};
        const double sound = figure(reportOf("validate", busyEvent()), "efficiency");
        QCOMPARE_LT(figure(reportOf("validate", busyEvent(), shifted), "efficiency"), sound - 0.05);
        const QString mend = reportOf("conditions", busyEvent(), shifted)["findings"][0]["option"].toString();
        QVERIFY2(mend.startsWith("--shift BPix2:z=-0.0"), qPrintable(mend));
        QCOMPARE_LE(std::abs(mend.section(u'=', 1).toDouble() + 0.03), 0.0021);
        const Arguments mended{"--shift", "BPix2:z=0.03", "--shift", mend.section(u' ', 1).toStdString()};
        QCOMPARE_GT(figure(reportOf("validate", busyEvent(), mended), "efficiency"), sound - 0.01);
    }

    void aShiftAcrossTheBeamIsFoundInFullWithoutTruth() {
        const ScratchFolder folder;
        EventCopy event(sampleFolder() / "event000000014");
        event.truth = event.particles = {};
        const QString mend =
            reportOf("conditions", event.write(folder), {"--shift", "BPix2:x=0.02"})["findings"][0]["option"]
                .toString();
        QVERIFY2(mend.startsWith("--shift BPix2:x=") && std::abs(mend.section(u'=', 1).toDouble() + 0.02) < 0.0011,
                 qPrintable(mend));
    }

    void theExportStatesWhatCmsswWillGet() {
        const ScratchFolder folder;
        const Outcome exported = runCli({"export-cmssw", busyEvent(), "--preset", "cms-best"});
        QString stripped;
        for (const QString& line : QString::fromStdString(exported.out).split(u'\n'))
            stripped += line.startsWith(u'#') ? "" : line + '\n';
        runCli({"import-cmssw", folder.write("a_cfi.py", stripped.toStdString()), "--out", folder.path("a.toml")});
        const double fakes =
            figure(reportOf("validate", busyEvent(), {"--preset", folder.path("a.toml")}), "fake_rate");
        QCOMPARE_GT(fakes, 0.2);
        VERIFY_CONTAINS(exported.out.substr(0, exported.out.find('\n')),
                        "fakes " + QString::number(100 * fakes, 'f', 1).toStdString());
    }

    void aCustomisationHoldsOnlyTheChanges() {
        const Arguments changes{"export-cmssw", "--preset",          "cms-triplets", "--changes-from", "cms-triplets",
                                "--set",        "tripletMaxTip=0.1", "--set",        "vertex.eps=0.05"};
        const QString text = QString::fromStdString(runCli(changes).out);
        QCOMPARE(text.split(u'\n').filter("module."),
                 (QStringList{"        module.trackQualityCuts.tripletMaxTip = cms.double(0.1)",
                              "        module.eps = cms.double(0.05)"}));
        const std::string byPair = runCli({"export-cmssw", "--release", "16_0", "--preset", "cms-triplets",
                                           "--changes-from", "cms-triplets", "--set", "phiCuts[3]=600"})
                                       .out;
        VERIFY_CONTAINS(byPair, "module.geometry.pairGraph");
        QVERIFY(byPair.find("caThetaCuts") == std::string::npos);
    }

    void theTunerDropsWhatDoesNothingAndWarnsOfSoftLosses() {
        const ScratchFolder folder;
        const Outcome tuned = runOn("tune", busyEvent(),
                                    {"--preset", "cms-triplets", "--set", "doZ0Cut=false", "--vary", "z0Cut", "--vary",
                                     "tripletMinPt=0.7:0.9", "--vary", "quadrupletMaxChi2=50000:90000", "--generations",
                                     "1", "--population", "4", "--out", folder.path()});
        VERIFY_CONTAINS(tuned.errors, "z0Cut is left alone, as doZ0Cut");
        VERIFY_CONTAINS(tuned.errors, "lose soft particles");
        const CsvTable front(folder.path("front.csv"));
        CsvTable changes(folder.path("changes.csv"));
        QVERIFY(front.size() > 0 && changes.size() == front.size() && !front.titles.contains("z0Cut"));
        for (qsizetype row = 0; row < front.size(); ++row) {
            QCOMPARE(front.number(row, "quadrupletMaxChi2"), 1e5);
            QCOMPARE(changes.field(row, "cut"), "tripletMinPt");
            QCOMPARE_LT(changes.number(row, "soft_efficiency"), changes.number(row, "soft_efficiency_at_start"));
        }
    }

    void aSearchForSpeedKeepsEveryChange() {
        const ScratchFolder folder;
        runOn("tune", busyEvent(),
              {"--vary", "quadrupletMaxZip=45:49", "--set", "quadrupletMaxZip=40", "--objectives", "time",
               "--generations", "1", "--population", "4", "--out", folder.path()});
        QCOMPARE_GE(CsvTable(folder.path("front.csv")).number(0, "quadrupletMaxZip"), 45);
    }

    void theTunerCanKeepToCmssw() {
        const ScratchFolder folder;
        runOn("tune", busyEvent(),
              {"--cmssw", "15_0", "--vary", "quality", "--generations", "1", "--population", "4", "--out",
               folder.path()});
        const CsvTable front(folder.path("front.csv"));
        QVERIFY(front.titles.contains("tripletMaxTip") && !front.titles.contains("tripletMaxChi2"));
        const std::string preset = folder.path("presets/trial-" + front.rows.at(0).at(0).toStdString() + ".toml");
        const std::string notes = runCli({"export-cmssw", "--preset", preset}).errors;
        QVERIFY2(notes.find("counterpart") == std::string::npos && notes.find("written for") != std::string::npos,
                 notes.c_str());
    }
};

QTEST_GUILESS_MAIN(TableCommandsTest)
#include "TableCommandsTest.moc"
