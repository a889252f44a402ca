# The sandbox as an image. scripts/build-image builds it, with the project's root as the context.
#   target sandbox   for the docker, podman and kubernetes backends
#   target quire     the same with quire itself, serving MCP for the folder /files
ARG BASE=debian:trixie-slim

FROM ${BASE} AS packages
USER 0
COPY sandbox/packages.txt sandbox/toolbox.txt sandbox/libreoffice.pref /opt/setup/
COPY sandbox/image/packages.sh /opt/setup/image/
RUN /opt/setup/image/packages.sh /opt/setup/packages.txt
ARG TOOLBOX=false
RUN if [ "$TOOLBOX" = true ]; then /opt/setup/image/packages.sh /opt/setup/toolbox.txt; fi

FROM packages AS sandbox
ENV PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin LANG=C.UTF-8
COPY sandbox /opt/setup
COPY skills /skills
# A tmpfs takes the mode of the folder that it covers, and on Podman its files. A new volume takes its owner.
RUN /opt/setup/install.sh && chmod -R a+rX /skills && find /tmp -mindepth 1 -delete \
    && chmod 1777 /workspace /tmp && chown 65532:65532 /shared
USER 65532:65532
WORKDIR /workspace

FROM packages AS compiler
COPY scripts/build-packages.txt /opt/setup/
RUN /opt/setup/image/packages.sh /opt/setup/build-packages.txt
COPY . /source
RUN cmake -S /source -B /build -G Ninja && cmake --build /build --target quire && strip /build/quire

FROM sandbox AS quire
USER 0
RUN /opt/setup/image/packages.sh /opt/setup/image/libraries.txt && install -d -o 65532 -g 65532 /files \
    && install -d -m 1777 /state
COPY --from=compiler /build/quire /usr/local/bin/quire
USER 65532:65532
ENV HOME=/tmp XDG_STATE_HOME=/state
WORKDIR /files
ENTRYPOINT ["quire", "--root", "/files", "--sandbox", "enclosed"]
CMD ["serve"]
