#include "core/steps/step_type.h"

// Each line names the function, in the step's own file, that declares it. Lists show the steps in this order.
// clang-format off
#define DIPTYCH_STEPS(step) \
  step(hillshadeStep) \
  step(slopeStep) \
  step(aspectStep) \
  step(curvatureStep) \
  step(triStep) \
  step(tpiStep) \
  step(roughnessStep) \
  step(contoursStep) \
  step(fillVoidsStep) \
  step(colorReliefStep) \
  step(skyViewStep) \
  step(opennessStep) \
  step(localReliefStep) \
  step(localDominanceStep) \
  step(castShadowStep) \
  step(vatStep) \
  step(viewshedStep) \
  step(fillSinksStep) \
  step(flowDirectionStep) \
  step(flowAccumulationStep) \
  step(streamsStep) \
  step(catchmentStep) \
  step(heightAboveStreamStep) \
  step(floodStep) \
  step(rotateStep) \
  step(scaleStep) \
  step(translateStep) \
  step(flipStep) \
  step(affineStep) \
  step(perspectiveStep) \
  step(elasticStep) \
  step(displaceStep) \
  step(waterStep) \
  step(sphereStep) \
  step(jitterStep) \
  step(cropStep) \
  step(resizeStep) \
  step(resampleStep) \
  step(reprojectStep) \
  step(resizedCropStep) \
  step(roiCropStep) \
  step(objectCropStep) \
  step(cropForegroundStep) \
  step(padStep) \
  step(reorientStep) \
  step(projectStep) \
  step(brightnessStep) \
  step(contrastStep) \
  step(hueStep) \
  step(saturationStep) \
  step(gammaStep) \
  step(noiseStep) \
  step(blurStep) \
  step(medianStep) \
  step(bilateralStep) \
  step(sharpenStep) \
  step(edgesStep) \
  step(lowResolutionStep) \
  step(biasFieldStep) \
  step(eraseStep) \
  step(normalizeStep) \
  step(clipStep) \
  step(stretchStep) \
  step(equalizeStep) \
  step(channelsStep) \
  step(thresholdStep) \
  step(classifyStep) \
  step(morphologyStep) \
  step(componentsStep) \
  step(splitStep) \
  step(distanceStep) \
  step(relabelStep) \
  step(argmaxStep) \
  step(formulaStep) \
  step(blendStep) \
  step(colorizeStep) \
  step(maskStep) \
  step(joinStep) \
  step(selectStep) \
  step(averageFramesStep) \
  step(removeMeanStep) \
  step(bandpassStep) \
  step(deconvolveStep) \
  step(hilbertStep) \
  step(phaseStep) \
  step(gateStep) \
  step(ubpFilterStep) \
  step(correctEnergyStep) \
  step(patatoPreprocessStep) \
  step(backprojectStep) \
  step(reconstructStep) \
  step(stackStep) \
  step(envelopeStep) \
  step(logCompressStep) \
  step(unmixStep)
// clang-format on

namespace diptych {

#define DIPTYCH_DECLARE(function) StepType function();
#define DIPTYCH_CALL(function) function(),

DIPTYCH_STEPS(DIPTYCH_DECLARE)

const std::vector<StepType>& stepTypes() {
  static const std::vector<StepType> all = [] {
    std::vector<StepType> types{DIPTYCH_STEPS(DIPTYCH_CALL)};
    for (StepType& type : types) {
      if (!type.skippable) continue;
      type.parameters.push_back({.name = "p",
                                 .help = "The probability that the step is applied",
                                 .initial = "1",
                                 .limits = {0, 1},
                                 .role = Role::probability,
                                 .advanced = true});
    }
    return types;
  }();
  return all;
}

}  // namespace diptych
