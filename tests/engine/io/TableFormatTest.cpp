#include "engine/io/EventReader.h"
#include "engine/io/event/ImporterProcess.h"
#include "engine/io/text/Numbers.h"
#include "engine/io/text/Strings.h"
#include "tests/support/ScratchFolder.h"

#include <zip.h>
#include <zlib.h>

#include <map>

using namespace tracklens;
using namespace tracklens::test;
using namespace std::string_literals;
namespace fs = std::filesystem;

namespace {

const std::string header = "hit_id,x,y,z,volume_id,layer_id\n";
const std::string clean = header + "1,30.5,-2,100,1,1\n2,68,4.25,-7,1,2\n";

/// Each call adds a gzip member to the file.
void appendGzip(const fs::path& file, const std::string& text, int repeats = 1) {
    gzFile out = gzopen(file.c_str(), "ab1");
    for (int i = 0; i < repeats; ++i)
        gzwrite(out, text.data(), text.size());
    gzclose(out);
}

void writeZip(const fs::path& file, const std::map<std::string, std::string>& members) {
    zip_t* archive = zip_open(file.c_str(), ZIP_CREATE, nullptr);
    for (const auto& [name, content] : members)
        zip_file_add(archive, name.c_str(), zip_source_buffer(archive, content.data(), content.size(), 0), 0);
    zip_close(archive);
}

void compareWithClean(const Event& event) {
    QCOMPARE(event.detector->name, "cms-phase1");
    QCOMPARE(event.hitIds, (std::vector<std::int64_t>{1, 2}));
    QCOMPARE(event.hits[0].position, (Vector3{3.05F, -0.2F, 10}));
    QCOMPARE(event.hits[1].position, (Vector3{6.8F, 0.425F, -0.7F}));
    QCOMPARE(event.hits[0].layer, 0);
    QCOMPARE(event.hits[1].layer, 1);
}

std::string utf16(const std::string& ascii, bool bigEndian) {
    std::string bytes = bigEndian ? "\xfe\xff" : "\xff\xfe";
    for (const char c : ascii)
        bytes += bigEndian ? std::string{'\0', c} : std::string{c, '\0'};
    return bytes;
}

} // namespace

class TableFormatTest : public QObject {
    Q_OBJECT

private slots:
    void savedAnyWay_data() {
        QTest::addColumn<std::string>("text");
        const auto row = [](const char* name, const std::string& text) { QTest::newRow(name) << text; };
        row("clean", clean);
        row("byte-order mark, CRLF",
            "\xef\xbb\xbfhit_id,x,y,z,volume_id,layer_id\r\n1,30.5,-2,100,1,1\r\n2,68,4.25,-7,1,2");
        row("CR", "x,y,z,layer\r30.5,-2,100,0\r68,4.25,-7,1\r");
        row("UTF-16LE", utf16(clean, false));
        row("UTF-16BE", utf16(clean, true));
        row("semicolons, decimal commas", "sep=;\nx;y;z;layer\n30,5;-2;100;0\n68;4,25;-7;1,0\n");
        row("quoted decimal commas", "\"x\",\"y\",\"z\",\"layer\"\n\"30,5\",-2,100,0\n68,\"4,25\",-7,1\n");
        row("tabs, empty fields", "x\tnote\ty\tz\tlayer\t\n30.5\t\t-2\t100\t0\t\n\t\t\t\n68\ta b\t4.25\t-7\t1\t\n");
        row("NumPy", "# x y z layer\n3.05e+01  -2e0 1e2 0.000e+00\n 68 4.25 -7 1.000e+00 \n");
        row("case, spaces, order",
            " Layer ID , Z,Y , X ,Volume,HitID\n2, -7, +4.25, 68, 1, 2.0\n1, 100, −2, 30.5, 1, 1\n");
        row("index and text columns", ",x,y,z,layer,note\n0,30.5,-2,100,0,\"a, \"\"b\"\"\nc\"\n1,68,4.25,-7,1,\xe9\n");
        row("titles and comments",
            "Hits, \"run 5\n\n# x,y,z,layer in mm\nx,y,z,layer\n30.5,-2,100,0\n# it's \"\n,,,\n68,4.25,-7,1\n\n");
        row("units", "x_cm,y [m],z/um,layer\n3.05,-0.002,1e5,0\n6.8,0.00425,-7000,1\n");
        row("named layers", "x,y,z,layer\n30.5,-2,100,BPix1\n68,4.25,-7,bpix2\n");
    }

    void savedAnyWay() {
        QFETCH(std::string, text);
        compareWithClean(*readEvent(ScratchFolder().write("=Run 1 <b>é.CSV", text)));
    }

    void refused_data() {
        QTest::addColumn<std::string>("text");
        QTest::addColumn<std::string>("message");
        const auto row = [](const std::string& text, const std::string& message) {
            QTest::newRow(message.c_str()) << text << message;
        };
        row("", ", line 1: the file is empty");
        row("root\0\0"s, importerCommand().empty() ? concat(": ", noImporters) : ": cannot be read as ROOT");
        row("\x89HDF\r\n", ": this is an HDF5 file");
        row("30,1,2,0\n", ", line 1: no header names the columns x, y, z, layer_id");
        row("x,y,layer\n30,1,0\n", ", line 1: there is no column 'z'");
        row("x,y,z,X,layer\n30,1,2,3,0\n", ", line 1: two columns, 'x' and 'X'");
        row("x[in],y[in],z[in],layer\n1,1,2,0\n", ", line 1: the unit of the column 'x[in]'");
        row("x_cm,y,z,layer\n3,1,2,0\n", ", line 1: 'x_cm' states a unit and 'y' does not");
        row(clean + "3,30.5,-2", ", line 4: the row has 3 of 6 fields; the file seems to be cut short");
        row(clean + "3,30,5,-2,1,1,1\n", ", line 4: the row has 7 fields where 6 are expected; decimal commas");
        row(clean + "3,nan,1,2,1,1\n", ", line 4: x = 'nan' is not a finite number");
        row(clean + "3,1e300,1,2,1,1\n", ", line 4: x = '1e300' is not a finite number");
        row(clean + "3,1e7,1,2,1,1\n", ", line 4: x = '1e7' is beyond 100 m");
        row(clean + "3,30,,2,1,1\n", ", line 4: y is empty");
        row(clean + "3,30,\x1b[2J\xff,2,1,1\n", ", line 4: y = '?[2J?' is not a number");
        row(clean + "#REF!,30,1,2,1,1\n", ", line 4: hit_id = '#REF!' is not a whole number");
        row(clean + "3,30,1,2,1,1.5\n", ", line 4: layer_id = '1.5' is not a whole number");
        row(clean + "3,30,1,2,1,L2\n", ", line 4: volume 1 layer 'L2' follows volume 1 layer 1");
        row(clean + "3,30,1,\"1,234\",1,1\n", ", line 4: z = '1,234' has another decimal mark than line 2");
        row(clean + "3,\"30,1,2,1,1\n", ", line 4: a quote is opened and not closed");
        row(clean + "\n1,30,1,2,1,1\n", ", line 5: duplicate hit_id 1: line 2 has it too");
        row(clean + std::string(70'000, '1'), ", line 4: the line is longer than the limit");
        row("x,y,z,layer,sigma_u\n30,1,2,0,-1\n", ", line 2: sigma_u = '-1' is negative");
        row(header + "1,3.05,0,1,1,1\n2,6.8,0,2,1,2\n",
            ": likely wrong units: the positions fit the detector cms-phase1 only if they are in cm");
        row("x,y,z,layer\n5,0,1,0\n9,0,2,1\n", ": likely wrong units: read as mm");
    }

    void refused() {
        QFETCH(std::string, text);
        QFETCH(std::string, message);
        VERIFY_CONTAINS(errorOf([&] { readEvent(ScratchFolder().write("a-hits.csv", text)); }), "a-hits.csv" + message);
    }

    void unitsByOption() {
        const ScratchFolder folder;
        const fs::path file = folder.write("a.csv", "x,y,z,layer\n3.05,-0.2,10,0\n6.8,0.425,-0.7,1\n");
        compareWithClean(*readEvent(file, {.cmPerUnit = 1}));
    }

    void wholeNumbersAreExact() {
        QCOMPARE(parseWholeNumber("18446744073709551615")->magnitude, ~std::uint64_t{0});
        QCOMPARE(parseWholeNumber("238697583478833153.0")->magnitude, 238697583478833153U);
        QCOMPARE(parseWholeNumber("2.386975834788331530e+17")->magnitude, 238697583478833153U);
        QCOMPARE(parseWholeNumber("0.0")->magnitude, 0U);
        QVERIFY(!parseWholeNumber("1e3")->digitsLost);
        QVERIFY(parseWholeNumber("4.50367E+15")->digitsLost);
        for (const char* text : {"", ".", "e5", "1e", "--1", "1.5", "1e-1", "18446744073709551616", "0x10", "1,000.0"})
            QVERIFY2(!parseWholeNumber(text), text);
    }

    void gzipped() {
        const ScratchFolder folder;
        appendGzip(folder.path("one-hits.csv.gz"), clean);
        compareWithClean(*readEvent(folder.path("one-hits.csv.gz")));
        appendGzip(folder.path("two-hits.csv"), clean.substr(0, 40));
        appendGzip(folder.path("two-hits.csv"), clean.substr(40));
        compareWithClean(*readEvent(folder.path("two-hits.csv")));

        std::string bytes = folder.read("one-hits.csv.gz");
        VERIFY_CONTAINS(errorOf([&] { readEvent(folder.write("cut.csv.gz", bytes.substr(0, bytes.size() - 6))); }),
                        "cut.csv.gz, line 4: the gzip data ends early");
        bytes[bytes.size() - 6] ^= 1; // in the checksum
        VERIFY_CONTAINS(errorOf([&] { readEvent(folder.write("bad.csv.gz", bytes)); }), "the gzip data is damaged");
    }

    void zipped() {
        const ScratchFolder folder;
        appendGzip(folder.path("gz"), clean);
        writeZip(folder.path("train.zip"), {{"train/e10-hits.csv", clean},
                                            {"train/e9-hits.csv.gz", folder.read("gz")},
                                            {"train/e9-truth.csv", "hit_id,particle_id\n2,7\n"},
                                            {"__MACOSX/train/._e9-hits.csv", "x"}});
        writeZip(folder.path("detectors.zip"), {{"detectors.csv", "modules"}});
        const std::vector<EventSource> sources = findEvents({folder.path("train.zip")});
        QCOMPARE(sources.size(), 2U);
        QCOMPARE(readText(sources[0].modules), "modules");
        compareWithClean(*EventReader().read(sources[1]));
        const auto first = EventReader().read(sources[0]);
        compareWithClean(*first);
        QCOMPARE(first->truth.particleOfHit, (std::vector<Index>{noIndex, 0}));

        VERIFY_CONTAINS(errorOf([&] { readEvent(folder.write("cut.zip", folder.read("train.zip").substr(0, 99))); }),
                        "cut.zip: cannot open the zip archive");
        writeZip(folder.path("hits.xlsx"), {{"xl/workbook.xml", "<a/>"}});
        VERIFY_CONTAINS(errorOf([&] { readEvent(folder.path("hits.xlsx")); }), "this is a spreadsheet; save it as CSV");
    }

    void limitsAreKept() {
        const ScratchFolder folder;
        const fs::path sparse = folder.write("sparse.csv", header);
        fs::resize_file(sparse, limits::fileBytes + 1);
        VERIFY_CONTAINS(errorOf([&] { readEvent(sparse); }), "larger than the limit of 2048 MiB");
        fs::resize_file(sparse, limits::fileBytes);
        VERIFY_CONTAINS(errorOf([&] { readEvent(sparse); }), "line 2: the line is longer than the limit");

        appendGzip(folder.path("big.gz"), clean, 20'000);
        VERIFY_CONTAINS(errorOf([&] { readText({folder.path("big.gz")}, 1 << 20); }),
                        "decompressed, the file is larger than the limit of 1 MiB");

        std::string rows = header;
        for (std::size_t i = 0; i <= limits::hits; ++i)
            rows.append("1\n", 2);
        VERIFY_CONTAINS(errorOf([&] { readEvent(folder.write("many.csv", rows)); }),
                        "more hits than the limit of 10000000");
    }

    void findsEventsAndTheirFiles() {
        const ScratchFolder folder;
        for (const char* name :
             {"detectors.csv.gz", "run/e10-hits.csv.gz", "run/e10-hits.csv", "run/e2-HITS.CSV", "run/e2-truth.csv.gz",
              "run/e2-tracks.csv", "run/notes.csv", "acts/a-hits.csv", "acts/a-spacepoint.csv",
              "acts/a-particles_initial.csv", "bare/my-tracks.csv", "bare/b.csv"})
            folder.write(name, clean);
        const std::vector<EventSource> run = findEvents({folder.path("run"), folder.path("run/e2-truth.csv.gz")});
        QCOMPARE(run.size(), 2U);
        QCOMPARE(run[0].name, "e2");
        QCOMPARE(run[0].truth.path.filename(), "e2-truth.csv.gz");
        QCOMPARE(run[1].hits.path.filename(), "e10-hits.csv");
        QCOMPARE(run[1].modules.path.filename(), "detectors.csv.gz");
        const EventSource acts = findEvents({folder.path("acts/a-hits.csv")}).at(0);
        QCOMPARE(acts.hits.path.filename(), "a-spacepoint.csv");
        QVERIFY(acts.simulatedHits && acts.particles);
        QCOMPARE(findEvents({folder.path("bare")}).at(0).name, "b");
        QCOMPARE(findEvents({folder.path("bare/my-tracks.csv")}).at(0).name, "my-tracks");
        VERIFY_CONTAINS(errorOf([&] { findEvents({folder.path()}); }), "no hits file");
        VERIFY_CONTAINS(errorOf([&] { findEvents({folder.path("absent.csv")}); }), "absent.csv: No such file");
    }
};

QTEST_APPLESS_MAIN(TableFormatTest)
#include "TableFormatTest.moc"
