# "make rpm" defines spolicy_version, and slurm_version, slurm_prefix, slurm_plugindir and
# slurm_confdir as configure found them.

# SchedMD's and EPEL's names. OpenHPC's are slurm-ohpc and slurm-devel-ohpc.
%{!?slurm_package: %global slurm_package slurm}
%{!?slurm_devel_package: %global slurm_devel_package slurm-devel}

# A plugin's Slurm symbols come from whichever program loads it, so they must be bound lazily.
%undefine _hardened_build
%undefine _strict_symbol_defs_build

Name:           spolicy
Version:        %{spolicy_version}
Release:        1.slurm%{slurm_version}%{?dist}
Summary:        Site policy for Slurm: the command and the manual
License:        GPL-2.0-or-later
Source0:        spolicy-%{version}.tar.gz
BuildRequires:  gcc json-c-devel libyaml-devel make pcre2-devel pkgconfig zlib-devel
BuildRequires:  %{slurm_devel_package} = %{slurm_version}
Requires:       %{slurm_package} = %{slurm_version}

%description
spolicy refuses, completes and rewrites Slurm jobs by one YAML file. This
package has the command that imports, checks, tests and explains that file.

%package controller
Summary:        Site policy for Slurm: the job_submit plugin
Requires:       %{slurm_package} = %{slurm_version}

%description controller
The plugin that enforces the policy inside slurmctld. It does nothing until
slurm.conf has JobSubmitPlugins=policy.

%package client
Summary:        Site policy for Slurm: the cli_filter and SPANK plugins
Requires:       %{slurm_package} = %{slurm_version}

%description client
The optional plugins for login and compute nodes. They do nothing until
slurm.conf and plugstack.conf name them.

%prep
%setup -q

%build
%configure --docdir=%{_docdir}/spolicy --with-slurm=%{slurm_prefix} \
    --with-slurm-plugindir=%{slurm_plugindir} --with-slurm-confdir=%{slurm_confdir}
%make_build

%install
%make_install

%files
%license COPYING
%doc %{_docdir}/spolicy
%{_bindir}/spolicy
%{_datadir}/bash-completion/completions/spolicy
%{_datadir}/spolicy
%{_mandir}/man1/spolicy.1*
%{_mandir}/man5/policy.yaml.5*

%files controller
%license COPYING
%{slurm_plugindir}/job_submit_policy.so
%{slurm_plugindir}/job_submit_policy_witness.so
%{_mandir}/man8/job_submit_policy.8*

%files client
%license COPYING
%{slurm_plugindir}/cli_filter_policy.so
%{slurm_plugindir}/spank_policy.so
%{_mandir}/man8/cli_filter_policy.8*
%{_mandir}/man8/spank_policy.8*
