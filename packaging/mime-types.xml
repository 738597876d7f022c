<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-diptych-workspace">
    <comment>Diptych workspace</comment>
    <sub-class-of type="application/json"/>
    <icon name="diptych"/>
    <glob pattern="*.diptych"/>
  </mime-type>
  <mime-type type="application/x-nifti">
    <comment>NIfTI volume</comment>
    <glob pattern="*.nii"/>
    <glob pattern="*.nii.gz"/>
  </mime-type>
  <mime-type type="application/x-nrrd">
    <comment>NRRD volume</comment>
    <glob pattern="*.nrrd"/>
    <glob pattern="*.nhdr"/>
  </mime-type>
  <mime-type type="application/x-metaimage">
    <comment>MetaImage volume</comment>
    <glob pattern="*.mha"/>
    <glob pattern="*.mhd"/>
  </mime-type>
  <mime-type type="application/x-srtm-hgt">
    <comment>SRTM elevation tile</comment>
    <glob pattern="*.hgt"/>
  </mime-type>
  <mime-type type="application/x-ithera-msot">
    <comment>iThera photoacoustic scan</comment>
    <glob pattern="*.msot"/>
  </mime-type>
</mime-info>
