#pragma once

// Every header that a build of version 0.1 installed, and the names that they declared.

#include <engine/Engine.h>
#include <engine/analysis/Arc.h>
#include <engine/analysis/Comparison.h>
#include <engine/analysis/Crossings.h>
#include <engine/analysis/HitResiduals.h>
#include <engine/analysis/ImportedTracks.h>
#include <engine/analysis/NearestPairs.h>
#include <engine/analysis/PreparedTruth.h>
#include <engine/analysis/Score.h>
#include <engine/analysis/Validation.h>
#include <engine/analysis/debug/BackendComparison.h>
#include <engine/analysis/debug/Excerpt.h>
#include <engine/analysis/debug/StageDifference.h>
#include <engine/analysis/explain/Change.h>
#include <engine/analysis/explain/CutFlow.h>
#include <engine/analysis/explain/Explainer.h>
#include <engine/analysis/explain/Explanation.h>
#include <engine/analysis/explain/Recovery.h>
#include <engine/analysis/explain/Remedies.h>
#include <engine/analysis/fits/FitAnatomy.h>
#include <engine/analysis/playback/Playback.h>
#include <engine/analysis/playback/Script.h>
#include <engine/analysis/plots/Candidates.h>
#include <engine/analysis/plots/CutHistograms.h>
#include <engine/analysis/plots/Plot.h>
#include <engine/analysis/plots/StandardPlots.h>
#include <engine/analysis/plots/TablePlots.h>
#include <engine/analysis/plots/ValidationPlots.h>
#include <engine/analysis/tables/DataTable.h>
#include <engine/analysis/tables/Filter.h>
#include <engine/analysis/tables/Losses.h>
#include <engine/analysis/tables/ObjectTables.h>
#include <engine/analysis/tables/TableKind.h>
#include <engine/backend/Atomics.h>
#include <engine/backend/BitMasks.h>
#include <engine/backend/CpuBackend.h>
#include <engine/backend/CpuTeam.h>
#include <engine/backend/Doubles.h>
#include <engine/backend/DriverNote.h>
#include <engine/backend/FreeMemory.h>
#include <engine/backend/IndexLists.h>
#include <engine/backend/Lanes.h>
#include <engine/backend/Math.h>
#include <engine/backend/Memory.h>
#include <engine/backend/MemoryBudget.h>
#include <engine/backend/PinnedMemory.h>
#include <engine/backend/Process.h>
#include <engine/backend/Scratch.h>
#include <engine/backend/Steps.h>
#include <engine/backend/Team.h>
#include <engine/backend/ThreadPool.h>
#include <engine/cli/options/CommonOptions.h>
#include <engine/conditions/BeamFit.h>
#include <engine/conditions/BeamSearch.h>
#include <engine/conditions/Conditions.h>
#include <engine/conditions/Finding.h>
#include <engine/conditions/Findings.h>
#include <engine/conditions/HitSurvey.h>
#include <engine/conditions/LayerResiduals.h>
#include <engine/conditions/MissedLayer.h>
#include <engine/conditions/Statistics.h>
#include <engine/conditions/Survey.h>
#include <engine/conditions/TruthSurvey.h>
#include <engine/config/PairsInUse.h>
#include <engine/config/ParameterAccess.h>
#include <engine/config/ParameterTable.h>
#include <engine/config/Parameters.h>
#include <engine/io/BundledFiles.h>
#include <engine/io/CommonOptions.h>
#include <engine/io/ConditionsFile.h>
#include <engine/io/DetectorFile.h>
#include <engine/io/EventReader.h>
#include <engine/io/EventSource.h>
#include <engine/io/EventWriter.h>
#include <engine/io/FieldFile.h>
#include <engine/io/GeneratorFile.h>
#include <engine/io/InputFile.h>
#include <engine/io/Limits.h>
#include <engine/io/OutputFile.h>
#include <engine/io/PresetFile.h>
#include <engine/io/ResultFiles.h>
#include <engine/io/Samples.h>
#include <engine/io/TracksFile.h>
#include <engine/io/ZipArchive.h>
#include <engine/io/cmssw/CmsswFile.h>
#include <engine/io/cmssw/CmsswRelease.h>
#include <engine/io/cmssw/Counterparts.h>
#include <engine/io/cmssw/Importer.h>
#include <engine/io/cmssw/Producer.h>
#include <engine/io/cmssw/PythonEvaluator.h>
#include <engine/io/cmssw/PythonModules.h>
#include <engine/io/cmssw/PythonTokens.h>
#include <engine/io/cmssw/PythonValue.h>
#include <engine/io/event/ColumnNames.h>
#include <engine/io/event/CsvFormat.h>
#include <engine/io/event/Derivation.h>
#include <engine/io/event/DetectorChoice.h>
#include <engine/io/event/EventFiles.h>
#include <engine/io/event/EventFormat.h>
#include <engine/io/event/EventRows.h>
#include <engine/io/event/FileCache.h>
#include <engine/io/event/FileRole.h>
#include <engine/io/event/Geometry.h>
#include <engine/io/event/HitPool.h>
#include <engine/io/event/HitsFile.h>
#include <engine/io/event/LayerId.h>
#include <engine/io/event/LayerPairing.h>
#include <engine/io/event/ModulesFile.h>
#include <engine/io/event/ParticleIds.h>
#include <engine/io/event/PixelsFile.h>
#include <engine/io/event/Recognition.h>
#include <engine/io/event/TrueCollisions.h>
#include <engine/io/event/TruthChecks.h>
#include <engine/io/event/TruthFiles.h>
#include <engine/io/field/FieldGridding.h>
#include <engine/io/text/Binary.h>
#include <engine/io/text/Decoding.h>
#include <engine/io/text/FileError.h>
#include <engine/io/text/Header.h>
#include <engine/io/text/Numbers.h>
#include <engine/io/text/Rows.h>
#include <engine/io/text/Strings.h>
#include <engine/io/text/Table.h>
#include <engine/io/text/Toml.h>
#include <engine/io/text/Units.h>
#include <engine/model/CellGraph.h>
#include <engine/model/Counters.h>
#include <engine/model/Detector.h>
#include <engine/model/Error.h>
#include <engine/model/Event.h>
#include <engine/model/Field.h>
#include <engine/model/Helix.h>
#include <engine/model/Hit.h>
#include <engine/model/Mask.h>
#include <engine/model/Module.h>
#include <engine/model/Portable.h>
#include <engine/model/Provenance.h>
#include <engine/model/Result.h>
#include <engine/model/Seed.h>
#include <engine/model/Stage.h>
#include <engine/model/Track.h>
#include <engine/model/TracksByHit.h>
#include <engine/model/Truth.h>
#include <engine/model/Vector3.h>
#include <engine/model/Vertex.h>
#include <engine/reco/ClearCounts.h>
#include <engine/reco/CudaReport.h>
#include <engine/reco/CutRecorder.h>
#include <engine/reco/Cuts.h>
#include <engine/reco/Drivers.h>
#include <engine/reco/Executor.h>
#include <engine/reco/Inspection.h>
#include <engine/reco/Limit.h>
#include <engine/reco/MinKey.h>
#include <engine/reco/OutOfMemory.h>
#include <engine/reco/Output.h>
#include <engine/reco/Pipeline.h>
#include <engine/reco/Plan.h>
#include <engine/reco/Readout.h>
#include <engine/reco/StageArrays.h>
#include <engine/reco/Stages.h>
#include <engine/reco/Storage.h>
#include <engine/reco/Summary.h>
#include <engine/reco/Workspace.h>
#include <engine/reco/cells/CellArrays.h>
#include <engine/reco/cells/CellCuts.h>
#include <engine/reco/cells/FindCells.h>
#include <engine/reco/cells/FindLinks.h>
#include <engine/reco/cells/Fishbone.h>
#include <engine/reco/cells/LinkArrays.h>
#include <engine/reco/cells/LinkCuts.h>
#include <engine/reco/cells/LinkForecast.h>
#include <engine/reco/cells/SweepCells.h>
#include <engine/reco/cells/SweepLinks.h>
#include <engine/reco/cells/SweepTwins.h>
#include <engine/reco/cells/TwinCut.h>
#include <engine/reco/fit/BrokenLineFit.h>
#include <engine/reco/fit/Circle.h>
#include <engine/reco/fit/FastFit.h>
#include <engine/reco/fit/FitArrays.h>
#include <engine/reco/fit/FitHits.h>
#include <engine/reco/fit/FitInFours.h>
#include <engine/reco/fit/FitTracks.h>
#include <engine/reco/fit/HelixFit.h>
#include <engine/reco/fit/RiemannFit.h>
#include <engine/reco/hits/BinInEights.h>
#include <engine/reco/hits/HitArrays.h>
#include <engine/reco/hits/HitPoint.h>
#include <engine/reco/hits/SortHits.h>
#include <engine/reco/ntuplets/CountUse.h>
#include <engine/reco/ntuplets/FindNtuplets.h>
#include <engine/reco/ntuplets/LengthCut.h>
#include <engine/reco/ntuplets/NtupletArrays.h>
#include <engine/reco/output/OutputArrays.h>
#include <engine/reco/output/WriteOutput.h>
#include <engine/reco/quality/Classify.h>
#include <engine/reco/quality/Cleaning.h>
#include <engine/reco/quality/DuplicateCut.h>
#include <engine/reco/quality/QualityArrays.h>
#include <engine/reco/quality/Ranking.h>
#include <engine/reco/quality/Standing.h>
#include <engine/reco/quality/TrackCuts.h>
#include <engine/reco/seeds/EstimateSeed.h>
#include <engine/reco/vertices/Cluster.h>
#include <engine/reco/vertices/Clustering.h>
#include <engine/reco/vertices/FitVertices.h>
#include <engine/reco/vertices/PeakSearch.h>
#include <engine/reco/vertices/TripletCheck.h>
#include <engine/reco/vertices/VertexArrays.h>
#include <engine/reco/vertices/VertexCuts.h>
#include <engine/simulation/Collisions.h>
#include <engine/simulation/Flight.h>
#include <engine/simulation/Generator.h>
#include <engine/simulation/GeneratorSettings.h>
#include <engine/simulation/Material.h>
#include <engine/simulation/ModuleLayout.h>
#include <engine/simulation/Navigator.h>
#include <engine/simulation/Random.h>
#include <engine/simulation/Sensor.h>
#include <engine/tuning/Breeder.h>
#include <engine/tuning/CmsswFigures.h>
#include <engine/tuning/Measurement.h>
#include <engine/tuning/NsgaOperators.h>
#include <engine/tuning/Pareto.h>
#include <engine/tuning/Review.h>
#include <engine/tuning/Scan.h>
#include <engine/tuning/Search.h>
#include <engine/tuning/SearchFile.h>
#include <engine/tuning/TrialRunner.h>
#include <engine/tuning/Tuner.h>
#include <engine/tuning/VariedCut.h>

namespace released {

namespace t = tracklens;

using t::absolute, t::addCommonOptions, t::addFieldAndBeamOptions, t::addFitAndCleaningSteps, t::addHitAndCellSteps,
    t::addLinkAndFishboneSteps, t::addSearchSteps, t::addVertexAndResultSteps, t::adviceFor, t::affectsTracks,
    t::afterLastStage, t::allObjectives, t::allocatingFor, t::allowedValuesText, t::AllPass, t::AllPassOf,
    t::allQualities, t::allStages, t::appendLanes, t::appendPassing, t::applyAssignment, t::applyGeneratorTable,
    t::applyMeasurementMap, t::applyPixels, t::Arc, t::arcTangent, t::areNeighbours, t::areTwins, t::arrangeOnGrid,
    t::ArrayGroup, t::asComments, t::asInCmssw, t::attachFrames, t::Attempt, t::azimuthBetween, t::azimuthGap,
    t::BackendChoice, t::BackendComparison, t::BackendInfo, t::BackendTeam, t::barrelRank, t::BeamFit,
    t::beamInterceptZ, t::BeamSearch, t::BeamTrack, t::Bending, t::bendingsOf, t::bendsTracks, t::between, t::Bid,
    t::bidder, t::BinArrays, t::BinHits, t::BinInEights, t::Binning, t::binningFor, t::binOf, t::BinRange,
    t::binsPerLayer, t::bitsAs, t::Breeder, t::BrokenLine, t::brokenLineKinks, t::BrokenLinePoint, t::BudgetExceeded,
    t::bundledDetectors, t::BundledFile, t::bundledFiles, t::bundledPresetNames, t::ByteStream, t::cacheOrder,
    t::Cancelled, t::CandidateSink, t::candidatesInRange, t::CandidatesInRange, t::capped, t::Cell, t::CellArrays,
    t::CellGraph, t::CellLinks, t::CellMarks, t::CellParameters, t::cellPt, t::CellRecord, t::CellWorkspace,
    t::centralWidth, t::ChallengeDuplicates, t::Change, t::changeOf, t::changesBetween, t::Chapter, t::chapterName,
    t::chapterNames, t::checkAgainstDetector, t::checkBending, t::checkDerivation, t::checkErrors, t::checkLayers,
    t::checkOrigins, t::checkOwners, t::CheckTripletsAtVertices, t::checkTruth, t::checkUnitAgainstBundled,
    t::chi2Allowance, t::chi2Between, t::Chi2Of, t::chi2Plot, t::chi2ToVertex, t::choose, t::ChooseParent, t::ChunkStep,
    t::Circle, t::CircleDerivatives, t::CircleFit, t::CircleFitOf, t::CircleOf, t::CirclePlace, t::CirclePlaceOf,
    t::Classify, t::classifyAndClean, t::CleaningCuts, t::CleanTriplets, t::ClearChunks, t::ClearCounts, t::Clearing,
    t::Cluster, t::Clusterer, t::ClusterLengths, t::clusterLengthsOf, t::cmPerMm, t::CmsswExport, t::cmsswFigureLines,
    t::CmsswImport, t::CmsswRelease, t::cmsswReleases, t::cmsswReleaseText, t::CmsswStyle, t::Collision,
    t::CollisionLabels, t::Column, t::ColumnNames, t::columnOrder, t::ColumnTitle, t::ColumnType, t::combineFits,
    t::CommonOptions, t::compareParticles, t::compareStages, t::compareTrack, t::compareTracks, t::compareVertex,
    t::compareVertices, t::compareWithCpu, t::compareWithTwins, t::comparisonText, t::concat, t::Condition,
    t::Conditions, t::conditionsFileName, t::Contribution, t::contributionLines, t::costOf, t::costText, t::Count,
    t::countBits, t::counted, t::Counters, t::countersOf, t::CounterSpec, t::counterTable, t::countOf,
    t::CountQualities, t::Counts, t::countToMany, t::CountUse, t::coversHits, t::CpuBackend, t::CpuTeam, t::cross,
    t::Crossing, t::crossingsOf, t::CsvFormat, t::csvLine, t::csvText, t::CudaReport, t::CutCheck, t::CutFlow,
    t::CutHistogram, t::cutHistograms, t::CutRange, t::CutRecorder, t::Cuts, t::CutTables, t::cutText, t::CutValues,
    t::DataColumn, t::DataTable, t::decodeStart, t::decodeText, t::decorrelate, t::defaultParameters,
    t::defaultSettings, t::deflected, t::demote, t::DerivedDetector, t::derivedDetectorName, t::deriveDetector,
    t::describeTheSame, t::Detector, t::DetectorChoice, t::detectorFileName, t::DeviceFailure, t::differingParameters,
    t::Dimension, t::distanceBetween, t::distanceOutside, t::dominates, t::dot, t::DoubleLimit, t::Doubles,
    t::driverNote, t::dropSwitchedOffCuts, t::duplicateChi2Of, t::EarlyFishbone, t::efficiencyAgainst, t::eightFlags,
    t::eightFlagsAnywhere, t::EightFrom, t::emptyTable, t::EngineOptions, t::Error, t::estimateSeed, t::Event,
    t::EventColumns, t::EventFiles, t::EventFormat, t::EventList, t::EventReader, t::EventRows, t::EventSource,
    t::EventSpan, t::EventTables, t::everyStage, t::exactText, t::examineCuda, t::Excerpt, t::excerpt, t::excerptOf,
    t::ExcerptSubject, t::Executor, t::Expansion, t::Explainer, t::explainLosses, t::Explanation, t::exportCmssw,
    t::exportCmsswChanges, t::Extent, t::failAt, t::failIn, t::failureText, t::FakeExplanation, t::FastFit,
    t::FastFitOf, t::Fate, t::fetchAdd, t::fetchMin, t::Field, t::FieldAxis, t::fieldFromTruth, t::FieldGrid,
    t::FieldKind, t::FieldMap, t::fieldMapFileName, t::FieldSamples, t::fieldSeparators, t::fieldText, t::FieldView,
    t::Figure, t::figuresOf, t::FigureTitle, t::FileCache, t::FileName, t::FileRole, t::Filter, t::filterOfBins,
    t::filterOperand, t::finalState, t::FindCells, t::findCmsswRelease, t::findEvents, t::findExcerpt,
    t::findGeneratorSetting, t::findHeader, t::Finding, t::FindingKind, t::findingKindName, t::findingsOf, t::findLinks,
    t::FindNtuplets, t::findParameter, t::findRecovery, t::findResource, t::FindRoot, t::findVertices,
    t::firstAffectedStage, t::firstLanes, t::firstUnreproduced, t::FitAnatomy, t::FitArrays, t::fitBeam,
    t::fitBrokenCircle, t::fitBrokenLine, t::fitHelix, t::fitHelixTo, t::FitHit, t::fitHitCount, t::FitHitOf,
    t::FitHits, t::FitHitsOf, t::FitInFours, t::FitInspector, t::FitMethod, t::Fitness, t::FitParameters,
    t::fitQuantities, t::FitQuantity, t::fitRiemannCircle, t::fitRiemannLine, t::fitSampleOf, t::fitsDetector,
    t::FitSetup, t::FitSource, t::FittedHit, t::fitTracks, t::FitTracks, t::FitVertices, t::FitWorkspace, t::flagMask,
    t::Flight, t::floatLanes, t::Floats, t::folderOf, t::forEachBit, t::forEachCellOf, t::forEachHitOf,
    t::forEachInnerNeighbour, t::forEachOf, t::forEachPartOfWindow, t::forEachStageArrays, t::forecastLinks,
    t::formatCountersJson, t::formatDetector, t::formatFrontCsv, t::formatGeneratorSettings, t::formatKeys,
    t::formatPlotCsv, t::formatPreset, t::formatRow, t::formatScanCsv, t::formatSearch, t::formatSeedsCsv,
    t::formatTracksCsv, t::formatValue, t::formatVerticesCsv, t::FoundLinks, t::freeHostMemory, t::FreeMemory,
    t::gatherFitHits, t::Generator, t::generatorFileName, t::GeneratorSetting, t::GeneratorSettings,
    t::generatorSettingTable, t::gevPerTeslaCm, t::greater, t::GroupEntries, t::GroupHits, t::GunCharge, t::GunParticle,
    t::halfTurn, t::hardCollision, t::HardProcess, t::hasCmsswCounterpart, t::Header, t::heldOutCount, t::Helix,
    t::HelixFitOf, t::HelixParameter, t::helixParameterCount, t::highestBit, t::highland, t::histogramOf, t::Hit,
    t::HitArrays, t::HitEntry, t::HitOwners, t::HitPoint, t::HitPool, t::hitResiduals, t::HitResiduals, t::HitRows,
    t::hitsOfParticles, t::hitsUnder, t::HitTable, t::HitWorkspace, t::importCmssw, t::ImportFacts, t::importTracks,
    t::Index, t::indexIn, t::IndexSpan, t::inDoubles, t::inEachLane, t::InnerHitOf, t::innerSizes, t::InputFile,
    t::InspectedRun, t::Inspector, t::Ints, t::inUse, t::isAtLeast, t::isAtMost, t::isLongEnough, t::isMasked,
    t::joined, t::KeepBestOnCells, t::keyOf, t::Kinematics, t::Kinks, t::KinksOf, t::laneMask, t::laneOf, t::LaneType,
    t::LargerOf, t::LateFishbone, t::Layer, t::LayerCrossing, t::LayerCuts, t::LayerId, t::LayerKind, t::LayerLookup,
    t::LayerMotion, t::layerMotions, t::layerNames, t::LayerPair, t::layersByPosition, t::layOutModules,
    t::leastBeamTracks, t::leastEigenvector, t::leastOf, t::leastOnCells, t::leastOnHits, t::leftOf, t::lengthBid,
    t::lengthKey, t::lengthOf, t::lesser, t::Limit, t::LineFit, t::LineFitOf, t::Link, t::LinkArrays, t::LinkCuts,
    t::LinkedCells, t::LinkParameters, t::LinkSearch, t::linkTruth, t::LinkWorkspace, t::ListedEvent, t::ListedTrack,
    t::ListedTracks, t::load, t::loadCmssw, t::loadConditions, t::loadDetector, t::loadField, t::loadGeneratorSettings,
    t::loadPreset, t::loadSearch, t::loadShared, t::localPosition, t::logarithm, t::longerTrackOnCells, t::longestPath,
    t::loosened, t::Losses, t::lossesOf, t::LossStage, t::lossStageName, t::lowerCased, t::lowestBit, t::mainFigures,
    t::makeCpuExecutor, t::makeCudaExecutor, t::makeFitHit, t::makeHitPoint, t::makePlayback, t::makePlot,
    t::makeSecondaries, t::makeSettings, t::makeTable, t::marginOf, t::Mask, t::maskAround, t::maskBits, t::MaskKind,
    t::MaskRange, t::maskText, t::Matching, t::MatchRule, t::maxFitHits, t::maxLayers, t::maxLayersOnTrack,
    t::maxPopulation, t::maxScanSteps, t::maxTunedCuts, t::maxTwinHits, t::mayNameEvents, t::measureCrossing,
    t::MeasureDensity, t::measuredValue, t::Measurement, t::measurementColumns, t::measurementFields, t::measureNoise,
    t::medianOf, t::Memory, t::MemoryAccount, t::Mend, t::Meter, t::MinKey, t::minPopulation, t::misalignment,
    t::Module, t::moduleKinks, t::Names, t::Navigator, t::Neighbourhood, t::noBid, t::noIndex, t::noKey, t::noLayer,
    t::notesOn, t::NsgaOperators, t::NtupletArrays, t::NtupletParameters, t::NtupletWorkspace, t::numberCollisions,
    t::Objective, t::objectiveName, t::oddReciprocalSeries, t::OffsetsOf, t::OneAt, t::OneEvent, t::orderedBits,
    t::Origin, t::originOf, t::OutOfMemory, t::OutputArrays, t::OutputWorkspace, t::OverBudget, t::OverflowGuard,
    t::ownersOfSpacePoints, t::PairCuts, t::PairingGoal, t::pairLayers, t::pairName, t::pairNearestInZ, t::PairUse,
    t::ParameterRange, t::Parameters, t::ParameterShape, t::ParameterSpec, t::parameterTable, t::ParameterType,
    t::ParameterValue, t::paretoLayers, t::parseConditions, t::parseDetector, t::parseFieldMap, t::parseFileName,
    t::parseGeneratorSettings, t::parseHits, t::parseMask, t::parseModules, t::parseObjective, t::parseParticles,
    t::parseParticleTable, t::parsePreset, t::parseQuality, t::parseReal, t::parseSearch, t::parseSetting,
    t::parseTableKind, t::parseTracks, t::parseTruth, t::parseVariedCuts, t::parseVersionedToml, t::parseVertices,
    t::parseWholeNumber, t::Particle, t::ParticleDifference, t::ParticleFacts, t::ParticleIds, t::ParticleTable,
    t::PeakSearch, t::Per, t::pinnedMemory, t::Pipeline, t::PlaceBeamTracks, t::PlaceColumns, t::PlacedCut,
    t::PlaceEntries, t::PlaceHits, t::Plan, t::PlaneResidual, t::PlaneVector, t::planScan, t::Playback,
    t::PlaybackScope, t::PlaybackStep, t::Plot, t::PlotMap, t::plotOf, t::PlotPage, t::PlotPoint, t::PlotSeries,
    t::PlotSource, t::PlotSpec, t::PlotVariable, t::Point, t::PointOf, t::pointText, t::PreparedTruth,
    t::prepareGeneratedFolder, t::prepareProcess, t::PresetPurpose, t::printable, t::Provenance, t::purposeOfPreset,
    t::Quality, t::QualityArrays, t::qualityBid, t::QualityCuts, t::qualityKey, t::qualityName, t::QualityParameters,
    t::QualityWorkspace, t::radiansPerUnit, t::radiusOf, t::Random, t::rankBid, t::rankedStages, t::rankKey, t::rankOf,
    t::RankVertices, t::rateAgainst, t::Ratio, t::RatioOf, t::ratioPlot, t::readEvent, t::readGraph, t::ReadOptions,
    t::readStart, t::readSummary, t::readText, t::readTracksAndVertices, t::RealAt, t::recogniseDetector, t::Recovery,
    t::refuseKnownBinary, t::refuseRootFile, t::RegionCuts, t::regionOf, t::RegionParameters, t::Rejections,
    t::releaseOf, t::Remedies, t::remediesFor, t::Remedy, t::RemoveDuplicatesOnCells, t::RemoveDuplicatesOnHits,
    t::RemoveShorterOnHits, t::Renaming, t::renumberByPosition, t::ResidualTrack, t::resolveCuts, t::Result,
    t::Retracking, t::Review, t::reviewTrials, t::riemannKinks, t::RiemannPlane, t::RootRatio, t::RootRatioOf,
    t::roughText, t::roundedText, t::RowRef, t::Rows, t::RowSpan, t::rowsPassing, t::runOnThreads, t::RunOptions,
    t::runScan, t::runStage, t::runStages, t::RzPointOf, t::sampleFolder, t::saveConditions, t::saveDetector,
    t::savePreset, t::saveSearch, t::Scan, t::scanCandidates, t::ScanPoint, t::scatterAndSlow, t::Score, t::Scratch,
    t::ScratchSpace, t::Script, t::Search, t::searchBeam, t::SearchPlan, t::SearchWindow, t::Seed, t::SeedParameters,
    t::Segments, t::SelectBeamTracks, t::sensorDepth, t::SeriesRole, t::SeriesStyle, t::setParameter,
    t::setProcessMemoryBudget, t::Settings, t::settingText, t::SettingValue, t::settleConditions, t::Share, t::Shared,
    t::sides, t::sigmaPerMad, t::sizeMismatch, t::smeared, t::softCollision, t::Solo, t::sortHits, t::SortItem,
    t::sortRows, t::Source, t::sourceName, t::Species, t::specOfMember, t::splitIntoEvents, t::square, t::squareRoot,
    t::Stage, t::stageCount, t::StageDifference, t::StageInputs, t::stageName, t::StageReport, t::staircaseLog2,
    t::standardPages, t::StatedConditions, t::Statistic, t::StepGroup, t::StepItems, t::StepRole, t::StepView,
    t::Storage, t::StoreLinks, t::StoreLinksOf, t::storeShared, t::styleOf, t::Summary, t::Survey, t::surveyErrors,
    t::surveyEvents, t::surveySample, t::SurveyTrack, t::SweepCells, t::SweepLinks, t::SweepTwins, t::switchAgainst,
    t::Table, t::TableInput, t::TableKind, t::tableName, t::tableNames, t::TableOptions, t::TableParts, t::TableRows,
    t::Tally, t::Team, t::teamWidthOf, t::Testbed, t::TestLinks, t::ThreadPool, t::tightened, t::tipSignificance,
    t::toMicrons, t::tomlString, t::TomlValue, t::toPoint, t::toVector3, t::Track, t::TrackArrays, t::trackBits,
    t::TrackCovariance, t::TrackDifference, t::TrackFiles, t::TrackFit, t::TrackKind, t::trackKindName,
    t::tracksAcrossMissedLayer, t::TracksByHit, t::TrackState, t::TrackTruth, t::Trial, t::TrialRunner, t::Trials,
    t::TripletCircle, t::tripletsFromBeam, t::TrueTrack, t::trueTracksOf, t::trustedSizeY, t::Truth, t::TruthSelection,
    t::Tuner, t::TwinFinding, t::TwinJudge, t::unitSize, t::unitsPerBin, t::unknownSigma, t::validate, t::Validation,
    t::validationOf, t::validationPlot, t::validationPlotTitles, t::variedCut, t::VariedCut, t::variedCutText,
    t::Vector3, t::Vector3Of, t::VectorColumns, t::Verdict, t::Vertex, t::VertexArrays, t::VertexCuts, t::VertexMove,
    t::vertexOf, t::VertexParameters, t::VertexPeak, t::vertexSignificance, t::VertexWorkspace, t::visitAlignmentCut,
    t::visitCellWindow, t::visitChi2Cuts, t::visitCircleCuts, t::visitClusterLengthCut, t::visitDuplicateCut,
    t::visitForwardClusterCuts, t::visitInnerZCuts, t::visitLengthCut, t::visitNeighbourChi2Cut,
    t::visitNeighbourDistanceCut, t::visitOutlierCut, t::visitPtCap, t::visitRegionCuts, t::visitSeedErrorCut,
    t::visitSizeMismatchCut, t::visitSplitCut, t::visitTwinCut, t::visitTwoHitCuts, t::visitVertexCut,
    t::visitVertexTrackCuts, t::voteForBeam, t::Warp, t::wasKilledEarly, t::WholeNumber, t::wholePart, t::widthError,
    t::withChanges, t::withMasks, t::withoutMasks, t::withoutPadding, t::withValues, t::worksAlone, t::Workspace,
    t::worthOf, t::wrapAzimuth, t::WriteError, t::writeEvent, t::writeFileAtomically, t::writeGeometry, t::writeOutput,
    t::writeResult, t::WriteSeeds, t::WriteTracks, t::ZipArchive;

namespace cmssw {
using t::cmssw::commentMark, t::cmssw::defaults, t::cmssw::entriesOf, t::cmssw::Entry, t::cmssw::generalCut,
    t::cmssw::hasType, t::cmssw::Importer, t::cmssw::isImplied, t::cmssw::isOneOf, t::cmssw::nearlyZero,
    t::cmssw::parameterNamed, t::cmssw::Producer, t::cmssw::Section, t::cmssw::setsAnyOf, t::cmssw::startsOnDisk,
    t::cmssw::wideOpen;
}

namespace drivers {
using t::drivers::Bins, t::drivers::BrokenLineFits, t::drivers::Cells, t::drivers::Clear, t::drivers::Fishbone,
    t::drivers::forecastLinks, t::drivers::Links, t::drivers::LinkStore;
}

namespace limits {
using t::limits::fieldPoints, t::limits::fieldTesla, t::limits::fileBytes, t::limits::hits, t::limits::layerIds,
    t::limits::layerPairs, t::limits::lengthCm, t::limits::lineBytes, t::limits::lines, t::limits::tomlBytes;
}

namespace python {
using t::python::applyOperator, t::python::callFunction, t::python::Configuration, t::python::Evaluator,
    t::python::isSwitchProducer, t::python::maxItems, t::python::readModules, t::python::SkippedStatement,
    t::python::Source, t::python::Statement, t::python::Token, t::python::tokenize, t::python::Unreadable,
    t::python::Value;
}

namespace simulation {
using t::simulation::Crossing;
}

namespace species {
using t::species::electron, t::species::kaon, t::species::muon, t::species::photon, t::species::pion,
    t::species::proton;
}

} // namespace released
