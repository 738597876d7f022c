#pragma once

#include <cstdint>
#include <string_view>

namespace diptych::detail::dicom {

/// An attribute of DICOM PS3.6. Its type serves where a file leaves the types out, and is empty for text.
struct Field {
  std::uint32_t tag = 0;
  std::string_view type;
};

// The file and its series
constexpr Field storedClass{0x00020002}, transferSyntax{0x00020010}, directoryRecords{0x00041220},
    referencedFile{0x00041500}, characterSet{0x00080005}, imageType{0x00080008}, sopClass{0x00080016},
    modality{0x00080060}, seriesDescription{0x0008103E}, seriesUid{0x0020000E}, seriesNumber{0x00200011};

// Pixels
constexpr Field samplesPerPixel{0x00280002, "US"}, photometricInterpretation{0x00280004},
    planarConfiguration{0x00280006, "US"}, numberOfFrames{0x00280008}, rows{0x00280010, "US"},
    columns{0x00280011, "US"}, bitsAllocated{0x00280100, "US"}, bitsStored{0x00280101, "US"}, highBit{0x00280102, "US"},
    pixelRepresentation{0x00280103, "US"}, floatPixelData{0x7FE00008}, doublePixelData{0x7FE00009},
    pixelData{0x7FE00010};

// Values
constexpr Field codeValue{0x00080100}, rescaleIntercept{0x00281052}, rescaleSlope{0x00281053}, rescaleType{0x00281054},
    redDescriptor{0x00281101}, redPalette{0x00281201}, redSegmentedPalette{0x00281221}, modalityLut{0x00283000},
    lutDescriptor{0x00283002}, lutData{0x00283006}, maskSubtraction{0x00286100}, valueTransformation{0x00289145},
    measurementUnits{0x004008EA}, realWorldMapping{0x00409096}, realWorldIntercept{0x00409224, "FD"},
    realWorldSlope{0x00409225, "FD"}, petUnits{0x00541001}, doseUnits{0x30040002}, doseGridScaling{0x3004000E},
    windowCentre{0x00281050}, windowWidth{0x00281051}, windowTitle{0x00281055}, frameWindow{0x00289132};

// Place
constexpr Field sliceThickness{0x00180050}, spacingBetweenSlices{0x00180088}, imagerPixelSpacing{0x00181164},
    sliceLocationVector{0x00182005}, scannedPixelSpacing{0x00182010}, ultrasoundRegions{0x00186011},
    regionFormat{0x00186012, "US"}, regionUnitsX{0x00186024, "US"}, regionUnitsY{0x00186026, "US"},
    regionDeltaX{0x0018602C, "FD"}, regionDeltaY{0x0018602E, "FD"}, imagePosition{0x00200032},
    sliceLocation{0x00201041}, imageOrientation{0x00200037}, planePosition{0x00209113}, planeOrientation{0x00209116},
    volumePosition{0x00209301, "FD"}, volumeOrientation{0x00209302, "FD"}, planePositionInVolume{0x0020930E},
    planeOrientationInVolume{0x0020930F}, pixelSpacing{0x00280030}, pixelAspectRatio{0x00280034},
    pixelMeasures{0x00289110}, pixelDataProperties{0x00289443}, slideColumns{0x00480006, "UL"},
    detectorInformation{0x00540022}, sliceVector{0x00540080, "US"}, imagePlanePixelSpacing{0x30020011},
    gridFrameOffsets{0x3004000C};

// What tells frames apart
constexpr Field acquisitionDate{0x00080022}, acquisitionDateTime{0x0008002A}, acquisitionTime{0x00080032},
    complexComponent{0x00089208}, repetitionTime{0x00180080}, echoTime{0x00180081}, inversionTime{0x00180082},
    triggerTime{0x00181060}, frameTime{0x00181063}, frameTimeVector{0x00181065}, frameDateTime{0x00189074},
    gradientDirection{0x00189076}, effectiveEchoTime{0x00189082, "FD"}, bValue{0x00189087, "FD"},
    gradientOrientation{0x00189089, "FD"}, mrTiming{0x00189112}, mrEcho{0x00189114}, mrDiffusion{0x00189117},
    cardiacSynchronisation{0x00189118}, mrFrameType{0x00189226}, instanceNumber{0x00200013},
    temporalPosition{0x00200100}, stackId{0x00209056}, frameContent{0x00209111}, temporalIndex{0x00209128, "UL"},
    triggerDelay{0x00209153, "FD"}, dimensionIndices{0x00209157, "UL"}, frameIncrementPointer{0x00280009},
    frameReferenceTime{0x00541300}, sharedGroups{0x52009229}, perFrameGroups{0x52009230};

// Segmentations
constexpr Field segmentationType{0x00620001}, segmentSequence{0x00620002}, segmentNumber{0x00620004, "US"},
    segmentLabel{0x00620005}, segmentIdentification{0x0062000A}, referencedSegment{0x0062000B, "US"},
    segmentColour{0x0062000D, "US"}, largestFraction{0x0062000E, "US"};

}  // namespace diptych::detail::dicom
