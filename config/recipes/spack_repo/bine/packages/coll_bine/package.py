"""Spack's recipe. docs/install.md says how to use it."""

import os

from spack.package import EnvironmentModifications, depends_on, license, variant, version
from spack_repo.builtin.build_systems.autotools import AutotoolsPackage


class CollBine(AutotoolsPackage):
    """Faster collectives for Open MPI, which send fewer bytes over the network's global links."""

    # The tarball of `make dist`, in the directory from which Spack is run, or in a mirror.
    url = f"file://{os.getcwd()}/coll-bine-0.1.0.tar.gz"
    manual_download = True

    license("BSD-3-Clause")
    version("0.1.0")

    variant("ompi_source", default="none", values=str,
            description="Path of Open MPI's tarball, where it cannot be downloaded")

    depends_on("c", type="build")
    depends_on("curl", type="build")
    depends_on("openmpi@4.1,5.0,6.0")

    def configure_args(self) -> list[str]:
        source = self.spec.variants["ompi_source"].value
        return [f"--with-ompi={self.spec['openmpi'].prefix}", "--without-simgrid",
                f"--with-ompi-source={'no' if source == 'none' else source}"]

    def setup_run_environment(self, env: EnvironmentModifications) -> None:
        exports = os.path.join(self.prefix, "share", "coll-bine", "env.sh")
        env.extend(EnvironmentModifications.from_sourcing_file(exports))
