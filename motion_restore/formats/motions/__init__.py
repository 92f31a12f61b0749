"""Motion files of other programs: BVH, TRC, C3D and MOT, and the joint maps that read them."""
